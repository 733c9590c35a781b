#include "core/cells/Plane.h"

#include "core/cells/Remote.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace wg::cells {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();
/// Lanes are read in pieces of this many cells, so that every pass over one finds it in the first-level cache.
constexpr size_t laneLength = 1024;

uint64_t strideOf(const buffer::Shape &shape, size_t axis)
{
    uint64_t stride = 1;
    for (size_t later = axis + 1; later < shape.size(); ++later)
        stride *= shape[later];
    return stride;
}

/// Cells of one component, evenly spaced.
struct LaneRun {
    Cell first;
    uint64_t stride;
    size_t count;

    uint64_t element(size_t i) const { return first.element + i * stride; }
};

void markUnequal(uint8_t *marks, uint8_t mark, const LaneRun &run, const buffer::View &a, const buffer::View &b,
                 std::span<const buffer::Tolerance> tolerances)
{
    constexpr size_t widestBulkStride = 4;
    const bool isBulk = run.stride <= widestBulkStride;
    std::array<uint8_t, laneLength * widestBulkStride> flags;
    if (isBulk)
        buffer::markMismatches({flags.data(), (run.count - 1) * run.stride + 1}, run.first.element, a, b, tolerances);
    if (run.stride == 1 && tolerances.size() == 1) {
        for (size_t i = 0, count = run.count; i < count; ++i)
            marks[i] = flags[i] ? mark : 0;
        return;
    }
    const size_t component = run.first.component;
    const buffer::Scalar scalar = a.type().components[component].scalar;
    for (size_t i = 0; i < run.count; ++i) {
        if (isBulk && !flags[i * run.stride])
            continue;
        if (!buffer::matches(scalar, a.at(run.element(i), component), b.at(run.element(i), component),
                             tolerances[component]))
            marks[i] = mark;
    }
}

/// Whether any value is `wanted`, or is not finite. Nearly always none is, so this is the loop that counts.
bool hasSpecial(std::span<const double> values, double wanted)
{
    std::array<double, 8> found{};
    size_t i = 0;
    for (; i + found.size() <= values.size(); i += found.size()) {
        for (size_t k = 0; k < found.size(); ++k)
            found[k] += values[i + k] * 0 + (values[i + k] == wanted ? 1 : 0);
    }
    for (; i < values.size(); ++i)
        found[0] += values[i] * 0 + (values[i] == wanted ? 1 : 0);
    return std::ranges::any_of(found, [](double sum) { return sum != 0; });
}

double poisonValue(buffer::Scalar scalar)
{
    std::array<std::byte, 8> bytes;
    bytes.fill(buffer::poison);
    return buffer::toDouble(buffer::load(scalar, bytes.data()));
}

const void *machineOf(const run::Values &values)
{
    const RemoteValues *remote = RemoteValues::of(values);
    return remote ? remote->machine() : nullptr;
}

} // namespace

bool Subject::has(Source source) const
{
    switch (source) {
    case Source::Device: return bool(buffer.device);
    case Source::Host: return bool(buffer.host);
    case Source::Difference: return buffer.device && buffer.host && buffer.diff;
    case Source::Change: return buffer.device && previous && machineOf(buffer.device) == machineOf(previous);
    default: return true;
    }
}

bool Subject::isRemote() const
{
    return RemoteValues::of(buffer.device) || RemoteValues::of(buffer.host) || RemoteValues::of(buffer.before);
}

void Samples::resize(size_t count)
{
    values.resize(count);
    marks.resize(count);
}

Plane::Plane(std::shared_ptr<const Subject> subject, Source source, Slicing slicing)
    : m_subject(std::move(subject)), m_source(source), m_slicing(std::move(slicing))
{
    const buffer::Shape &shape = buffer().layout.shape;
    if (m_slicing.rowAxis) {
        m_rows = shape[*m_slicing.rowAxis];
        m_itemsPerRow = shape[*m_slicing.columnAxis];
        m_items = m_rows * m_itemsPerRow;
        m_rowStride = strideOf(shape, *m_slicing.rowAxis);
        m_columnStride = strideOf(shape, *m_slicing.columnAxis);
        for (size_t axis = 0; axis < m_slicing.position.size(); ++axis) {
            if (axis != m_slicing.rowAxis && axis != m_slicing.columnAxis && axis != m_slicing.channelAxis)
                m_first += m_slicing.position[axis] * strideOf(shape, axis);
        }
    } else {
        m_items = buffer().layout.count();
        m_rowStride = m_itemsPerRow = std::max<uint64_t>(1, std::min(m_slicing.rowLength, m_items));
        m_rows = (m_items + m_itemsPerRow - 1) / m_itemsPerRow;
    }

    const size_t components = buffer().layout.type.components.size();
    const auto channelAxis = m_slicing.channelAxis;
    for (uint64_t channel = 0; channel < (channelAxis ? shape[*channelAxis] : 1); ++channel) {
        for (size_t component = 0; component < components; ++component) {
            if (m_slicing.component.value_or(component) == component)
                m_lanes.push_back({channelAxis ? channel * strideOf(shape, *channelAxis) : 0, component});
        }
    }

    if (source == Source::Change)
        m_tolerances.resize(components);
    else if (source != Source::Before && m_subject->has(Source::Difference) && buffer().diff->mismatches > 0)
        m_tolerances = buffer().diff->tolerances;
}

const run::Values &Plane::values() const
{
    return m_source == Source::Host ? buffer().host : m_source == Source::Before ? buffer().before : buffer().device;
}

const run::Values &Plane::reference() const
{
    return m_source == Source::Change ? m_subject->previous : buffer().host;
}

bool Plane::isContiguous() const
{
    return m_columnStride == 1 && m_rowStride == m_itemsPerRow;
}

uint64_t Plane::firstElementOf(uint64_t item) const
{
    return m_first + item / m_itemsPerRow * m_rowStride + item % m_itemsPerRow * m_columnStride;
}

Cell Plane::cellAt(uint64_t position) const
{
    const Cell &lane = m_lanes[position % lanes()];
    return {firstElementOf(position / lanes()) + lane.element, lane.component};
}

std::optional<uint64_t> Plane::positionOf(Cell cell) const
{
    const buffer::Shape &shape = buffer().layout.shape;
    if (cell.element >= buffer().layout.count())
        return {};
    const uint64_t item = !m_slicing.rowAxis ? cell.element
                                             : cell.element / m_rowStride % shape[*m_slicing.rowAxis] * m_itemsPerRow +
                                                   cell.element / m_columnStride % m_itemsPerRow;
    const uint64_t first = firstElementOf(item);
    std::optional<uint64_t> result;
    for (size_t lane = 0; lane < lanes(); ++lane) {
        if (first + m_lanes[lane].element == cell.element && (!result || m_lanes[lane].component == cell.component))
            result = item * lanes() + lane;
    }
    return result;
}

bool Plane::holdsIntegers() const
{
    return std::ranges::none_of(m_lanes, [this](const Cell &lane) {
        return buffer::isFloat(buffer().layout.type.components[lane.component].scalar);
    });
}

RemoteValues *Plane::remote() const
{
    return RemoteValues::of(values());
}

std::vector<uint64_t> Plane::elementsIn(const Rect &rect) const
{
    std::vector<uint64_t> elements;
    for (uint64_t row = 0; row < rect.height; ++row) {
        const uint64_t first = (rect.y + row) * columns() + rect.x;
        for (uint64_t position = first; position < std::min(first + rect.width, size()); ++position)
            elements.push_back(cellAt(position).element);
    }
    return elements;
}

bool Plane::isAtHand(const Rect &rect) const
{
    return !m_subject->isRemote() ||
           std::ranges::all_of(elementsIn(rect), [this](uint64_t element) { return hasElement(*m_subject, element); });
}

void Plane::fetch(const Rect &rect, const std::stop_token &stop) const
{
    if (m_subject->isRemote())
        fetchElements(*m_subject, elementsIn(rect), stop);
}

void Plane::read(Samples &to, uint64_t position, uint64_t count) const
{
    to.resize(count);
    readCells(to.values.data(), to.marks.data(), position, count);
}

void Plane::read(Samples &to, const Rect &rect) const
{
    if (rect.width == columns())
        return read(to, rect.y * columns(), rect.area());
    to.resize(rect.area());
    for (uint64_t row = 0; row < rect.height; ++row) {
        readCells(to.values.data() + row * rect.width, to.marks.data() + row * rect.width,
                  (rect.y + row) * columns() + rect.x, rect.width);
    }
}

uint8_t Plane::marksAt(uint64_t position) const
{
    double value = 0;
    uint8_t marks = 0;
    readCells(&value, &marks, position, 1);
    return marks;
}

void Plane::readCells(double *values, uint8_t *marks, uint64_t position, uint64_t count) const
{
    const uint64_t present =
        position < size() && (!remote() || isAtHand({position, 0, count, 1})) ? std::min(count, size() - position) : 0;
    std::fill(values + present, values + count, absent);
    std::fill_n(marks, count, 0);

    const uint64_t step = lanes();
    const bool rowsJoin = m_rowStride == m_itemsPerRow * m_columnStride;
    for (uint64_t done = 0; done < present;) {
        const uint64_t at = position + done;
        const uint64_t length =
            std::min({present - done, laneLength * step, rowsJoin ? present : columns() - at % columns()});
        if (step == 1) {
            readLane({values + done, length}, marks + done, cellAt(at));
        } else {
            for (uint64_t offset = 0; offset < std::min(step, length); ++offset) {
                const size_t items = (length - offset + step - 1) / step;
                std::array<double, laneLength> laneValues;
                std::array<uint8_t, laneLength> laneMarks{};
                readLane({laneValues.data(), items}, laneMarks.data(), cellAt(at + offset));
                for (size_t i = 0; i < items; ++i) {
                    values[done + offset + i * step] = laneValues[i];
                    marks[done + offset + i * step] = laneMarks[i];
                }
            }
        }
        done += length;
    }
}

void Plane::readLane(std::span<double> to, uint8_t *marks, Cell first) const
{
    if (!values()) {
        std::ranges::fill(to, absent);
        std::fill_n(marks, to.size(), NeverWritten);
        return;
    }
    const LaneRun run{first, m_columnStride, to.size()};
    const buffer::View view = buffer().view(values());
    view.read(to, first.element, first.component, run.stride);
    if (!m_tolerances.empty()) {
        markUnequal(marks, m_source == Source::Change ? Changed : Mismatch, run, buffer().view(buffer().device),
                    buffer().view(reference()), m_tolerances);
    }

    // A narrow number equals the poison by chance too often, so it needs a mismatch to confirm it.
    const buffer::Scalar scalar = view.type().components[first.component].scalar;
    const bool isTelling = buffer::byteSize(scalar) >= 4 || scalar == buffer::Scalar::Bool;
    const double poison = !buffer().before && m_source != Source::Host ? poisonValue(scalar) : absent;
    if (hasSpecial(to, poison)) {
        for (size_t i = 0; i < to.size(); ++i) {
            if (!std::isfinite(to[i]))
                marks[i] |= std::isnan(to[i]) ? NotANumber : Infinite;
            else if (to[i] == poison && (isTelling || marks[i] & Mismatch) &&
                     view.isPoison(run.element(i), first.component))
                marks[i] |= NeverWritten;
            else
                continue;
            to[i] = absent;
        }
    }

    if (isDifference()) {
        std::array<double, laneLength> others;
        buffer().view(reference()).read({others.data(), to.size()}, first.element, first.component, run.stride);
        for (size_t i = 0; i < to.size(); ++i) {
            const double difference = to[i] - others[i];
            to[i] = difference + difference * 0; // An infinity becomes NaN, with no branch.
        }
    }
}

} // namespace wg::cells
