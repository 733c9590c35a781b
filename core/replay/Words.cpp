#include "core/replay/Words.h"

#include "core/base/Phrase.h"
#include "core/buffer/CellName.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wg::replay {
namespace {

const std::byte *componentIn(std::string_view bytes, const buffer::Component &component)
{
    return reinterpret_cast<const std::byte *>(bytes.data()) + component.offset;
}

std::optional<int64_t> strideOf(std::span<const int64_t> elements)
{
    const int64_t stride = elements[1] - elements[0];
    const auto breaks = [stride](int64_t a, int64_t b) { return b - a != stride; };
    return std::ranges::adjacent_find(elements, breaks) == elements.end() ? std::optional(stride) : std::nullopt;
}

/// Rows and columns, if the elements fill a rectangle of a matrix.
std::string describeRectangle(const std::string &name, const buffer::Shape &shape, std::span<const int64_t> elements)
{
    const auto width = int64_t(shape[1]);
    const int64_t top = elements.front() / width;
    const int64_t left = elements.front() % width;
    const int64_t rows = elements.back() / width - top + 1;
    const int64_t columns = elements.back() % width - left + 1;
    const auto isInside = [&](int64_t each) { return each % width >= left && each % width < left + columns; };
    if (rows * columns != int64_t(elements.size()) || !std::ranges::all_of(elements, isInside))
        return {};
    const std::string rowText = rows == 1 ? phrase("row {}", top) : phrase("rows {} to {}", top, top + rows - 1);
    const std::string columnText =
        columns == 1 ? phrase("column {}", left) : phrase("columns {} to {}", left, left + columns - 1);
    if (columns == width || rows == int64_t(shape[0]))
        return phrase("{} of {}", columns == width ? rowText : columnText, name);
    return phrase("{}, {} of {}", rowText, columnText, name);
}

} // namespace

std::string describeThread(const ThreadId &id, const LaunchShape &launch)
{
    return phrase("thread {} of block {}", describePosition(id.thread, launch.block),
                  describePosition(id.block, launch.grid));
}

std::string describeCell(const std::string &name, const buffer::Shape &shape, int64_t element)
{
    if (element < 0 || uint64_t(element) >= buffer::elementCount(shape))
        return fmt::format("{}[{}]", name, element);
    return buffer::cellName(name, shape, uint64_t(element));
}

std::string describeCells(const std::string &name, const buffer::Shape &shape, std::span<const int64_t> elements)
{
    const std::string first = describeCell(name, shape, elements.front());
    const std::string last = describeCell(name, shape, elements.back());
    if (elements.size() <= 2)
        return elements.size() == 1 ? first : phrase("{} and {}", first, last);
    std::string text = elements.size() == buffer::elementCount(shape) ? phrase("all of {}", name)
                       : shape.size() == 2                            ? describeRectangle(name, shape, elements)
                                                                      : std::string();
    if (text.empty()) {
        const std::optional<int64_t> stride = strideOf(elements);
        text = !stride        ? phrase("some of {} to {}", first, last)
               : *stride == 1 ? phrase("{} to {}", first, last)
                              : phrase("{} to {} in steps of {}", first, last, *stride);
    }
    return phrase("{} ({} cells)", text, elements.size());
}

bool isUnset(const buffer::Component &component, std::string_view bytes)
{
    const uint32_t size = byteSize(component.scalar);
    return bytes.size() < component.offset + size ||
           (size >= 4 &&
            bytes.substr(component.offset, size).find_first_not_of(char(buffer::poison)) == std::string_view::npos);
}

std::string describeElement(const buffer::ElementType &type, std::string_view bytes)
{
    std::string text;
    for (const buffer::Component &component : type.components) {
        text += text.empty() ? "" : ", ";
        text += isUnset(component, bytes) ? phrase("unset")
                                          : buffer::format(component.scalar, componentIn(bytes, component));
    }
    return bytes.empty() ? phrase("unset") : type.components.size() == 1 ? text : "{" + text + "}";
}

std::string describeValue(const History &history, const HostWrite &write)
{
    const std::string value = describeElement(history.type, write.bytes);
    return write.source.empty() ? value : phrase("{}, copied from {}", value, write.source);
}

void forEachWrite(const History &history, const std::function<void(const Write &)> &byThread,
                  const std::function<void(const HostWrite &)> &byHost)
{
    const bool isCutAtEnd = !history.writes.empty() && history.writes.back().number + 1 < history.writeCount;
    auto host = std::ranges::lower_bound(history.hostWrites, history.writes.empty() ? 0 : history.writes.front().number,
                                         {}, &HostWrite::writesBefore);
    for (const Write &write : history.writes) {
        for (; host != history.hostWrites.end() && host->writesBefore <= write.number; ++host)
            byHost(*host);
        byThread(write);
    }
    if (!isCutAtEnd)
        std::for_each(host, history.hostWrites.end(), byHost);
}

std::string describeDifference(const History &history, std::string_view runBytes, const std::string &deviceName)
{
    if (history.finalBytes.size() != history.type.bytes || runBytes.size() != history.type.bytes)
        return {};
    bool differs = false;
    bool isRounding = true;
    for (const buffer::Component &component : history.type.components) {
        const buffer::Number replayed = buffer::load(component.scalar, componentIn(history.finalBytes, component));
        const buffer::Number ran = buffer::load(component.scalar, componentIn(runBytes, component));
        const double a = buffer::toDouble(replayed);
        const double b = buffer::toDouble(ran);
        if (replayed == ran || (std::isnan(a) && std::isnan(b)))
            continue;
        const double closeness = byteSize(component.scalar) == 2   ? 2e-2
                                 : byteSize(component.scalar) == 4 ? 1e-4
                                                                   : 1e-11;
        differs = true;
        isRounding &= isFloat(component.scalar) && std::abs(a - b) <= closeness * std::max(std::abs(a), std::abs(b));
    }
    if (!differs)
        return {};
    const std::string replayed = describeElement(history.type, history.finalBytes);
    const std::string ran = describeElement(history.type, runBytes);
    if (isRounding)
        return phrase("The replay ends with {}, and the run on the {} gave {}. Only the last digits differ: a replay "
                      "does not fuse multiplies with adds, and may sum atomics in another order.",
                      replayed, deviceName, ran);
    return phrase("The replay ends with {}, and the run on the {} gave {}. So this is one possible history, not the "
                  "run's own. A race, an uninitialised value, a bad access, the order of atomics or rounding can cause "
                  "that.",
                  replayed, deviceName, ran);
}

} // namespace wg::replay
