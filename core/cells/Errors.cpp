#include "core/cells/Errors.h"

#include "core/cells/Remote.h"
#include "core/cells/Scan.h"

#include <tbb/enumerable_thread_specific.h>

#include <array>
#include <atomic>
#include <bit>
#include <mutex>

namespace wg::cells {
namespace {

using PairVisitor = std::function<void(uint64_t position, const Samples &device, const std::vector<double> &host)>;

void forEachPair(const Plane &device, const std::stop_token &stop, const PairVisitor &visit)
{
    // Without a diff, the host's plane does not look for the mismatches a second time.
    Subject alone = *device.subject();
    alone.buffer.diff.reset();
    const Plane host(std::make_shared<Subject>(std::move(alone)), Source::Host);
    // Not thread_local, whose storage MinGW frees before it calls the destructor.
    tbb::enumerable_thread_specific<Samples> scratch;
    forEachPiece((device.size() + pieceCells - 1) / pieceCells, stop, [&](uint64_t piece, Samples &cells) {
        Samples &hostCells = scratch.local();
        const uint64_t first = piece * pieceCells;
        device.read(cells, first, std::min(pieceCells, device.size() - first));
        host.read(hostCells, first, cells.values.size());
        visit(first, cells, hostCells.values);
    });
}

double valueOf(const run::Buffer &buffer, const run::Values &values, Cell cell)
{
    return buffer::toDouble(buffer.view(values).value(cell.element, cell.component));
}

uint64_t toleranceInUlp(const run::Buffer &buffer, double magnitude)
{
    const buffer::Scalar scalar = buffer.layout.type.components[0].scalar;
    const buffer::Tolerance tolerance = buffer.diff->tolerances[0];
    const double allowed = tolerance.atol + tolerance.rtol * magnitude;
    if (!buffer::isFloat(scalar))
        return uint64_t(std::min(allowed, 0x1p63));
    std::array<std::byte, 8> usual;
    std::array<std::byte, 8> farthest;
    buffer::store(scalar, usual.data(), magnitude);
    buffer::store(scalar, farthest.data(), magnitude + allowed);
    return buffer::ulpDistance(scalar, usual.data(), farthest.data());
}

/// A chart tells the values at each of its points.
void fetchPoints(const Subject &subject, const std::vector<ErrorPoint> &points, const std::stop_token &stop)
{
    std::vector<uint64_t> elements(points.size());
    std::ranges::transform(points, elements.begin(), &ErrorPoint::element);
    fetchElements(subject, elements, stop);
}

} // namespace

std::vector<ErrorPoint> errorsByIndex(const std::shared_ptr<const Subject> &subject, uint64_t first, uint64_t count,
                                      uint64_t buckets, const std::stop_token &stop)
{
    const Plane plane(subject, Source::Difference);
    if (plane.remote()) {
        std::vector<ErrorPoint> points = askRemote(plane, ErrorsQuery{first, count, buckets}, stop);
        fetchPoints(*subject, points, stop);
        return points;
    }
    const uint64_t lanes = plane.lanes();
    buckets = std::min(buckets, count);
    struct Peak {
        double error = -1;
        uint64_t position = 0;
    };
    std::vector<std::array<Peak, 3>> peaks(buckets);
    forEachPiece(buckets, stop, [&](uint64_t bucket, Samples &cells) {
        const uint64_t end = (first + count * (bucket + 1) / buckets) * lanes;
        std::array<Peak, 3> found;
        for (uint64_t at = (first + count * bucket / buckets) * lanes; at < end; at += pieceCells) {
            plane.read(cells, at, std::min(pieceCells, end - at));
            for (size_t i = 0; i < cells.values.size(); ++i) {
                const double error = std::abs(cells.values[i]);
                const bool isWrong = cells.marks[i] & Mismatch;
                if (error > found[isWrong].error)
                    found[isWrong] = {error, at + i};
                else if (isWrong && std::isnan(error) && found[2].error < 0)
                    found[2] = {0, at + i};
            }
        }
        peaks[bucket] = found;
    });

    std::vector<ErrorPoint> points;
    for (const auto &found : peaks) {
        for (size_t kind = 0; kind < found.size(); ++kind) {
            const uint64_t element = found[kind].position / lanes;
            if (found[kind].error >= 0)
                points.push_back({element, double(element), found[kind].error, ErrorPoint::Kind(kind)});
        }
    }
    return points;
}

Scatter scatter(const std::shared_ptr<const Subject> &subject, uint32_t side, const std::stop_token &stop)
{
    const Plane plane(subject, Source::Device);
    if (plane.remote()) {
        Scatter result = askRemote(plane, ScatterQuery{side}, stop);
        fetchPoints(*subject, result.points, stop);
        return result;
    }
    Scatter result{Envelope(plane, stop).range()};
    result.range.add(Envelope(Plane(subject, Source::Host), stop).range());

    // Each holds the least position in its square, so the result does not depend on which core came first.
    constexpr uint64_t vacant = ~uint64_t{0};
    std::vector<std::atomic<uint64_t>> squares(size_t{side} * side * 2);
    for (auto &square : squares)
        square = vacant;
    forEachPair(plane, stop, [&](uint64_t first, const Samples &device, const std::vector<double> &host) {
        const Range range = result.range;
        const auto along = [&](double value) { return std::min(uint32_t(range.fraction(value) * side), side - 1); };
        for (size_t i = 0; i < host.size(); ++i) {
            if (std::isnan(device.values[i]) || std::isnan(host[i]))
                continue;
            auto &square =
                squares[(along(device.values[i]) * side + along(host[i])) * 2 + bool(device.marks[i] & Mismatch)];
            uint64_t held = square.load(std::memory_order_relaxed);
            while (first + i < held && !square.compare_exchange_weak(held, first + i)) {
            }
        }
    });

    const run::Buffer &buffer = subject->buffer;
    for (size_t i = 0; i < squares.size(); ++i) {
        if (squares[i] == vacant)
            continue;
        const Cell cell = plane.cellAt(squares[i]);
        result.points.push_back({cell.element, valueOf(buffer, buffer.host, cell), valueOf(buffer, buffer.device, cell),
                                 ErrorPoint::Kind(i % 2)});
    }
    return result;
}

UlpHistogram ulpHistogram(const std::shared_ptr<const Subject> &subject, const std::stop_token &stop)
{
    const Plane plane(subject, Source::Device);
    if (plane.remote())
        return askRemote(plane, UlpQuery{}, stop);
    const run::Buffer &buffer = subject->buffer;
    const buffer::View deviceView = buffer.view(buffer.device);
    const buffer::View hostView = buffer.view(buffer.host);
    const auto &components = buffer.layout.type.components;

    struct Tally {
        uint64_t count = 0;
        uint64_t first = ~uint64_t{0};
    };
    using Tallies = std::array<std::array<Tally, 2>, 65>;
    Tallies totals;
    std::vector<std::pair<double, uint64_t>> magnitudes((plane.size() + pieceCells - 1) / pieceCells);
    std::mutex mutex;
    forEachPair(plane, stop, [&](uint64_t first, const Samples &device, const std::vector<double> &host) {
        Tallies tallies;
        std::pair<double, uint64_t> magnitude;
        Cell cell = plane.cellAt(first);
        for (size_t i = 0; i < host.size(); ++i) {
            if (!std::isnan(device.values[i]) && !std::isnan(host[i])) {
                const bool isWrong = device.marks[i] & Mismatch;
                const uint64_t ulp = device.values[i] == host[i] && !isWrong
                                         ? 0
                                         : buffer::ulpDistance(components[cell.component].scalar,
                                                               deviceView.at(cell.element, cell.component),
                                                               hostView.at(cell.element, cell.component));
                Tally &tally = tallies[std::bit_width(ulp)][isWrong];
                if (tally.count++ == 0)
                    tally.first = cell.element;
                if (cell.component == 0)
                    magnitude = {magnitude.first + std::abs(host[i]), magnitude.second + 1};
            }
            if (++cell.component == components.size())
                cell = {cell.element + 1, 0};
        }
        magnitudes[first / pieceCells] = magnitude;
        const std::lock_guard lock(mutex);
        for (size_t bin = 0; bin < totals.size(); ++bin) {
            for (const size_t kind : {0, 1}) {
                totals[bin][kind].count += tallies[bin][kind].count;
                totals[bin][kind].first = std::min(totals[bin][kind].first, tallies[bin][kind].first);
            }
        }
    });

    UlpHistogram result;
    for (const auto &[matches, mismatches] : totals)
        result.bins.push_back({matches.count, mismatches.count, mismatches.count ? mismatches.first : matches.first});
    while (!result.bins.empty() && result.bins.back().matches + result.bins.back().mismatches == 0)
        result.bins.pop_back();
    std::pair<double, uint64_t> all;
    for (const auto &[sum, count] : magnitudes)
        all = {all.first + sum, all.second + count};
    result.tolerance = toleranceInUlp(buffer, all.second ? all.first / double(all.second) : 0);
    return result;
}

} // namespace wg::cells
