#include "core/buffer/Pattern.h"

#include "core/base/Phrase.h"
#include "core/buffer/CellName.h"
#include "core/buffer/Parallel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace wg::buffer {
namespace {

/// Fewer wrong cells than this fit a shift, a factor or an edge by chance.
constexpr uint64_t leastEvidence = 3;

/// Tries one explanation after another. Each gives up at the first cell that speaks against it.
class PatternSearch
{
public:
    PatternSearch(std::string_view name, const View &device, const View &host, const std::byte *before,
                  const Diff &diff)
        : m_name(name), m_device(device), m_host(host), m_before(before), m_diff(diff), m_shape(device.layout().shape),
          m_first(*diff.firstIndex), m_wrong(diff.elements)
    {
        forEachChunk(diff.elements, chunkElements, [&](uint64_t begin, uint64_t end) {
            markMismatches({m_wrong.data() + begin, end - begin}, begin, device, host, diff.tolerances);
        });
        m_last = m_wrong.rend() - std::find(m_wrong.rbegin(), m_wrong.rend(), 1) - 1;
    }

    std::optional<Pattern> find() const
    {
        for (const auto explain :
             {&PatternSearch::neverWritten, &PatternSearch::transposed, &PatternSearch::rounding,
              &PatternSearch::shifted, &PatternSearch::scaled, &PatternSearch::placed, &PatternSearch::notFinite}) {
            if (auto pattern = (this->*explain)())
                return pattern;
        }
        return {};
    }

private:
    template <class Test>
    bool allCells(Test test) const
    {
        std::atomic<bool> holds = true;
        forEachChunk(m_diff.elements, chunkElements, [&](uint64_t begin, uint64_t end) {
            for (uint64_t index = begin; index < end && holds.load(std::memory_order_relaxed); ++index) {
                if (!test(index))
                    holds = false;
            }
        });
        return holds;
    }

    template <class Test>
    bool allWrongCells(Test test) const
    {
        return allCells([&](uint64_t index) { return !m_wrong[index] || test(index); });
    }

    template <class Test>
    bool allWrongComponents(Test test) const
    {
        return allWrongCells([&](uint64_t index) {
            for (size_t component = 0; component < m_diff.tolerances.size(); ++component) {
                if (!test(index, component) && !agree(index, index, component))
                    return false;
            }
            return true;
        });
    }

    Scalar scalar(size_t component) const { return m_device.type().components[component].scalar; }

    bool agree(uint64_t deviceIndex, uint64_t hostIndex, size_t component) const
    {
        return matches(scalar(component), m_device.at(deviceIndex, component), m_host.at(hostIndex, component),
                       m_diff.tolerances[component]);
    }

    bool agree(uint64_t deviceIndex, uint64_t hostIndex) const
    {
        for (size_t component = 0; component < m_diff.tolerances.size(); ++component) {
            if (!agree(deviceIndex, hostIndex, component))
                return false;
        }
        return true;
    }

    std::string cell(uint64_t index) const { return "`" + cellName(m_name, m_shape, index) + "`"; }

    std::optional<Pattern> neverWritten() const
    {
        const bool untouched = allWrongComponents([&](uint64_t index, size_t component) {
            const std::byte *now = m_device.at(index, component);
            return m_before ? std::memcmp(now, m_before + (now - m_device.data()), byteSize(scalar(component))) == 0
                            : m_device.isPoison(index, component);
        });
        if (!untouched)
            return {};
        if (m_diff.mismatches == m_diff.elements) {
            return Pattern{Pattern::Kind::NeverWritten,
                           m_before ? phrase("`{}` still holds what it held before the first launch. Check the order "
                                             "of the launch's arguments, and the condition around the write.",
                                             m_name)
                                    : phrase("`{}` was never written. Check the order of the launch's arguments, and "
                                             "the condition around the write.",
                                             m_name)};
        }
        std::string message = m_before ? phrase("Every wrong cell still holds what it held before the first launch.")
                                       : phrase("The wrong cells were never written.");
        if (const std::optional<Pattern> where = place(m_diff.elements)) {
            message += " " + where->message;
            if (where->kind == Pattern::Kind::Tail)
                message +=
                    " " + phrase("Check each thread's index, the bound in the guard, and that the grid covers the "
                                 "whole buffer (round up, with `ceil_div`).");
        }
        return Pattern{Pattern::Kind::NeverWritten, message};
    }

    std::optional<Pattern> transposed() const
    {
        if (m_shape.size() < 2 || m_diff.mismatches < 2)
            return {};
        const uint64_t columns = m_shape.back();
        const uint64_t rows = m_shape[m_shape.size() - 2];
        const bool holds = allCells([&](uint64_t index) {
            const uint64_t inPlane = index % (rows * columns);
            return agree(index, index - inPlane + inPlane % rows * columns + inPlane / rows);
        });
        if (!holds)
            return {};
        return Pattern{
            Pattern::Kind::Transposed,
            phrase("`{}` holds the transpose of what was expected. Rows and columns are exchanged in an index.",
                   m_name)};
    }

    std::optional<Pattern> rounding() const
    {
        const auto got = [&](uint64_t index, size_t component) { return toDouble(m_device.value(index, component)); };
        const bool holds = allWrongComponents([&](uint64_t index, size_t component) {
            if (!isFloat(scalar(component)))
                return false;
            // What a long sum may lose: some hundreds of a float's or a double's last places, and a few of a half's.
            const double loss = scalar(component) == Scalar::F64   ? 1e-11
                                : scalar(component) == Scalar::F32 ? 5e-5
                                : scalar(component) == Scalar::F16 ? 6e-3
                                                                   : 4e-2;
            const Tolerance used = m_diff.tolerances[component];
            const double wanted = toDouble(m_host.value(index, component));
            const double error = std::abs(got(index, component) - wanted);
            return std::isfinite(error) && error <= loss * std::abs(wanted) + 4 * used.atol;
        });
        if (!holds)
            return {};
        return Pattern{
            Pattern::Kind::Rounding,
            phrase("Every difference is small enough to be rounding (at most {:.2g}). Adding in another order, fused "
                   "multiply-add and fast intrinsics do this. If that is the cause, widen the `tolerance` of `{}`.",
                   m_diff.maxAbs, m_name)};
    }

    std::optional<Pattern> shifted() const
    {
        if (m_diff.mismatches < leastEvidence + 1 || m_diff.mismatches <= m_diff.elements / 2)
            return {};
        for (const int shift : {1, -1}) {
            if (allCells(
                    [&](uint64_t index) { return index + shift >= m_diff.elements || agree(index, index + shift); })) {
                return Pattern{
                    Pattern::Kind::Shifted,
                    shift > 0 ? phrase("Each cell of `{}` holds what was expected in the cell after it.", m_name)
                              : phrase("Each cell of `{}` holds what was expected in the cell before it.", m_name)};
            }
        }
        return {};
    }

    std::optional<Pattern> scaled() const
    {
        if (m_diff.mismatches < leastEvidence || m_diff.tolerances.size() != 1)
            return {};
        const auto got = [&](uint64_t index) { return toDouble(m_device.value(index)); };
        const auto wanted = [&](uint64_t index) { return toDouble(m_host.value(index)); };
        const double factor = got(m_first) / wanted(m_first);
        const Tolerance used = m_diff.tolerances[0];
        const bool holds = std::isfinite(factor) && allCells([&](uint64_t index) {
                               const double scaled = factor * wanted(index);
                               return std::abs(got(index) - scaled) <=
                                      std::abs(factor) * used.atol + std::max(used.rtol, 1e-15) * std::abs(scaled);
                           });
        if (holds && factor == 0)
            return Pattern{Pattern::Kind::Scaled, phrase("Every cell of `{}` is 0.", m_name)};
        // Any two constants are a factor apart.
        if (!holds || allWrongCells([&](uint64_t index) { return wanted(index) == wanted(m_first); }))
            return {};
        return Pattern{Pattern::Kind::Scaled,
                       phrase("Every cell of `{}` is {:.5g} times what was expected.", m_name, factor)};
    }

    std::optional<Pattern> notFinite() const
    {
        if (!allWrongComponents([&](uint64_t index, size_t component) {
                return !std::isfinite(toDouble(m_device.value(index, component)));
            }))
            return {};
        return Pattern{Pattern::Kind::NotFinite, phrase("Every wrong cell is NaN or infinite. Look for a division by "
                                                        "zero, an overflow, or a function used outside its domain.")};
    }

    std::optional<Pattern> placed() const { return place(m_diff.elements / 4); }

    /// Where the wrong cells lie. A run at either end may be `longestRun` long.
    std::optional<Pattern> place(uint64_t longestRun) const
    {
        const uint64_t count = m_diff.mismatches;
        if (m_shape.size() > 1 && count >= leastEvidence) {
            if (auto found = edge())
                return found;
        }
        if (m_last - m_first + 1 != count || count > longestRun || (m_first != 0 && m_last != m_diff.elements - 1))
            return {};
        const auto kind = m_first == 0 ? Pattern::Kind::Head : Pattern::Kind::Tail;
        if (m_first > 0 && m_first < count)
            return Pattern{kind, m_first == 1 ? phrase("Only the first element is right.")
                                              : phrase("Only the first {} elements are right.", m_first)};
        if (count == 1)
            return Pattern{kind, m_first == 0 ? phrase("Only the first element, {}, is wrong.", cell(m_first))
                                              : phrase("Only the last element, {}, is wrong.", cell(m_first))};
        return Pattern{
            kind, m_first == 0
                      ? phrase("Only the first {} elements, {} to {}, are wrong.", count, cell(m_first), cell(m_last))
                      : phrase("Only the last {} elements, {} to {}, are wrong.", count, cell(m_first), cell(m_last))};
    }

    std::optional<Pattern> edge() const
    {
        const uint64_t columns = m_shape.back();
        const uint64_t rows = m_shape[m_shape.size() - 2];
        const auto row = [&](uint64_t index) { return index / columns % rows; };
        const auto column = [&](uint64_t index) { return index % columns; };
        const auto describeRows = [&](bool atStart, uint64_t width) {
            if (width == 1)
                return atStart ? phrase("All the wrong cells are in the first row of `{}`.", m_name)
                               : phrase("All the wrong cells are in the last row of `{}`.", m_name);
            return atStart ? phrase("All the wrong cells are in the first {} rows of `{}`.", width, m_name)
                           : phrase("All the wrong cells are in the last {} rows of `{}`.", width, m_name);
        };
        const auto describeColumns = [&](bool atStart, uint64_t width) {
            if (width == 1)
                return atStart ? phrase("All the wrong cells are in the first column of `{}`.", m_name)
                               : phrase("All the wrong cells are in the last column of `{}`.", m_name);
            return atStart ? phrase("All the wrong cells are in the first {} columns of `{}`.", width, m_name)
                           : phrase("All the wrong cells are in the last {} columns of `{}`.", width, m_name);
        };
        // A band along an edge counts if it is narrow, and most of it is wrong.
        const auto band = [&](auto describe, uint64_t extent, auto coordinate) -> std::optional<Pattern> {
            const uint64_t perLine = m_diff.elements / extent;
            const uint64_t width = (m_diff.mismatches + perLine - 1) / perLine;
            if (width * 3 > extent || m_diff.mismatches * 3 < width * perLine * 2)
                return {};
            for (const bool atStart : {true, false}) {
                if (allWrongCells([&](uint64_t index) {
                        return atStart ? coordinate(index) < width : coordinate(index) >= extent - width;
                    })) {
                    return Pattern{Pattern::Kind::Edge, describe(atStart, width)};
                }
            }
            return {};
        };
        if (auto found = band(describeRows, rows, row))
            return found;
        if (auto found = band(describeColumns, columns, column))
            return found;
        const auto onBorder = [&](uint64_t index) {
            return row(index) == 0 || row(index) == rows - 1 || column(index) == 0 || column(index) == columns - 1;
        };
        if (std::min(rows, columns) < 5 || m_diff.mismatches < std::max(rows, columns) || !allWrongCells(onBorder))
            return {};
        return Pattern{Pattern::Kind::Edge, phrase("All the wrong cells are on the border of `{}`.", m_name)};
    }

    std::string_view m_name;
    const View &m_device;
    const View &m_host;
    const std::byte *m_before;
    const Diff &m_diff;
    const Shape &m_shape;
    uint64_t m_first;
    uint64_t m_last = 0;
    std::vector<uint8_t> m_wrong;
};

} // namespace

std::string_view name(Pattern::Kind kind)
{
    constexpr std::string_view names[] = {"never-written", "tail",    "head",   "edge",      "transposed",
                                          "rounding",      "shifted", "scaled", "not-finite"};
    return names[size_t(kind)];
}

std::optional<Pattern> findPattern(std::string_view bufferName, const View &device, const View &host,
                                   const std::byte *before, const Diff &diff)
{
    if (diff.mismatches == 0)
        return {};
    return PatternSearch(bufferName, device, host, before, diff).find();
}

} // namespace wg::buffer
