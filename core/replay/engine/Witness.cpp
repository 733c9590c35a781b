#include "core/replay/engine/Witness.h"

#include "core/base/Phrase.h"
#include "core/replay/Words.h"

#include <algorithm>
#include <cstring>

namespace wg::replay {
namespace {

std::string nameOf(cpu::BadAccess::Reason reason)
{
    switch (reason) {
    case cpu::BadAccess::Reason::OutOfBounds: return phrase("out of bounds");
    case cpu::BadAccess::Reason::Misaligned: return phrase("misaligned");
    case cpu::BadAccess::Reason::Freed: return phrase("freed");
    case cpu::BadAccess::Reason::Wild: return phrase("not in any array");
    case cpu::BadAccess::Reason::ReadOnly: return phrase("read-only");
    }
    return {};
}

} // namespace

void Witness::blockStarted(cpu::BlockView &view)
{
    m_view = &view;
    m_callers.reset(view.living());
}

Touch describeTouch(const Array &array, int64_t offset, std::span<const std::byte> value,
                    std::optional<cpu::BadAccess::Reason> flaw)
{
    const Cell cell = array.cellAt(offset);
    Touch touch{.cell = cell, .label = describeCell(array.name, array.layout.shape, cell.element), .isBad = bool(flaw)};
    if (flaw) {
        touch.value = nameOf(*flaw);
        return touch;
    }
    // It may cover part of an element, or several.
    const buffer::ElementType &type = array.layout.type;
    buffer::ElementType covered;
    for (int64_t start = cell.element * type.bytes - offset; start < std::ssize(value); start += type.bytes)
        for (const auto &[name, scalar, at] : type.components)
            if (start + at >= 0 && start + at + byteSize(scalar) <= std::ssize(value))
                covered.components.push_back({name, scalar, uint32_t(start + at)});
    if (covered.components.size() == 1 && type.components.size() > 1)
        touch.label += "." + covered.components.front().name;
    touch.value = covered.components.empty()
                      ? phrase("part of it")
                      : describeElement(covered, {reinterpret_cast<const char *>(value.data()), value.size()});
    return touch;
}

std::vector<SharedArray>
describeShared(const Take &take, const cpu::Program &program,
               const std::function<std::optional<std::byte>(const cpu::Region &, size_t)> &byteAt)
{
    std::vector<SharedArray> arrays;
    for (const cpu::Region &region : program.sharedRegions) {
        const Array &array = *take.arrayOf(region);
        if (array.layout.bytes() == 0 || array.name.empty())
            continue;
        std::string &bytes = arrays.emplace_back(SharedArray{array.finalName, array.layout}).bytes;
        for (size_t at = 0; at < array.layout.bytes(); ++at)
            bytes += char(byteAt(region, at).value_or(buffer::poison));
    }
    return arrays;
}

std::array<std::byte, 16> Stores::next(unsigned lane)
{
    const cpu::Op &op = m_access.op;
    const auto operand = [&](size_t at) { return at < op.inputs.size() ? m_view.value(op.inputs[at], lane) : 0; };
    std::array<std::byte, 16> stored{};
    if (op.kind != cpu::OpKind::Atomic) {
        for (size_t at = 1, size = byteSize(op.type); at < op.inputs.size() && at * size <= stored.size(); ++at) {
            const uint64_t value = operand(at);
            std::memcpy(&stored[(at - 1) * size], &value, size);
        }
        return stored;
    }
    const auto [cell, isNew] = m_atomicCells.try_emplace(m_access.offsetOf(lane), 0);
    if (isNew)
        m_view.peek(m_access.region.address + cell->first, lane,
                    std::as_writable_bytes(std::span(&cell->second, 1)).first(m_access.bytes));
    cell->second = op.atomic(cell->second, operand(1), operand(2), m_access.region.space);
    cell->second &= ~uint64_t{0} >> (64 - 8 * m_access.bytes);
    std::memcpy(stored.data(), &cell->second, std::min<size_t>(m_access.bytes, sizeof cell->second));
    return stored;
}

bool Assignment::takes(check::Place place, int64_t offset, uint32_t bytes)
{
    const auto overlaps = [&](const auto &range) { return offset < range.second && offset + bytes > range.first; };
    if (std::exchange(m_place, place) != place || std::ranges::any_of(m_ranges, overlaps))
        m_ranges.clear();
    m_ranges.emplace_back(offset, offset + bytes);
    return m_ranges.size() > 1;
}

void CellGatherer::add(const Array &array, bool isWritten, int64_t offset, uint32_t bytes)
{
    auto marks = std::ranges::find_if(
        m_marks, [&](const Marks &each) { return each.array == &array && each.isWritten == isWritten; });
    if (marks == m_marks.end())
        marks = m_marks.insert(marks, {&array, isWritten, std::vector<uint64_t>(array.layout.count() / 64 + 1)});
    for (auto [element, last] = elementsOf(array, offset, bytes); element <= last; ++element)
        marks->words[element / 64] |= uint64_t{1} << element % 64;
}

std::vector<CellSet> CellGatherer::sets() const
{
    std::vector<CellSet> sets;
    for (const auto &[array, isWritten, words] : m_marks) {
        CellSet set{array->finalName, array->isShared, isWritten};
        for (size_t word = 0; word < words.size(); ++word)
            cpu::forEachBit(words[word],
                            [&set, word](unsigned bit) { set.elements.push_back(int64_t(word * 64 + bit)); });
        if (set.elements.empty())
            continue;
        set.summary = describeCells(array->name, array->layout.shape, set.elements);
        if (!array->isShared && array->name != array->finalName)
            set.summary = phrase("{}, in {} after the last swap", set.summary, array->finalName);
        sets.push_back(std::move(set));
    }
    std::ranges::stable_sort(sets, {}, &CellSet::isWritten);
    return sets;
}

} // namespace wg::replay
