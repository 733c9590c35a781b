#include "core/check/report/Scene.h"

#include "core/base/Phrase.h"
#include "core/cpu/Words.h"

#include <fmt/core.h>

#include <algorithm>

namespace wg::check {

using cpu::Region;

int64_t Subject::indexAt(int64_t offset) const
{
    return cpu::elementAt(offset - start, elementBytes);
}

bool Subject::isPastShape(int64_t offset) const
{
    return shape.size() > 1 && uint64_t(indexAt(offset)) >= bytes / elementBytes;
}

std::string Subject::whole() const
{
    return name.empty() ? cpu::nameRegion(origin, space) : fmt::format("`{}`", name);
}

std::string Subject::element(int64_t offset) const
{
    if (name.empty())
        return phrase("byte {} of {}", offset, whole());
    int64_t index = indexAt(offset);
    const bool isInside = index >= 0 && uint64_t(index) < bytes / elementBytes;
    if (isInside && shape.empty() && bytes == elementBytes && origin == Region::Origin::Variable)
        return whole();
    // An index that is out of bounds cannot be split: any of its parts may be the wrong one.
    if (isPastShape(offset))
        return phrase("element {} of {}", index, whole());
    std::string subscripts;
    for (size_t axis = shape.size(); axis-- > 1; index /= int64_t(shape[axis]))
        subscripts.insert(0, fmt::format("[{}]", uint64_t(index) % shape[axis]));
    return fmt::format("`{}[{}]{}`", name, index, subscripts);
}

std::string_view Scene::textOf(uint32_t site) const
{
    const Place place = kernel.facts[site].place;
    std::string_view rest = place.file == 1 ? source : std::string_view();
    for (int line = 1; line < place.line && !rest.empty(); ++line)
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest = rest.substr(0, rest.find('\n'));
    return rest.substr(0, rest.find("//"));
}

std::string Scene::spell(const ThreadId &id) const
{
    return cpu::nameThread(id, launch.grid, launch.block);
}

std::string Scene::spell(const Thread &thread, const Thread &beside) const
{
    const ThreadId id = idOf(thread);
    const std::string position = describePosition(id.thread, launch.block);
    return thread.block == beside.block
               ? phrase("thread {}", position)
               : phrase("thread {} of block {}", position, describePosition(id.block, launch.grid));
}

Subject Scene::subjectOf(uint64_t array, int64_t offset) const
{
    const cpu::Program &program = *kernel.program;
    if (const auto known = arrays.find(array); known != arrays.end()) {
        const Array &found = known->second;
        return {.name = found.name,
                .origin = found.symbol.empty() ? Region::Origin::Allocation : Region::Origin::Variable,
                .elementBytes =
                    std::max(found.layout.elementBytes ? found.layout.elementBytes : found.usage.smallestBytes, 1U),
                .bytes = found.bytes,
                .shape = found.layout.shape};
    }
    if (const auto shared = std::ranges::find(program.sharedRegions, array, &Region::address);
        shared != program.sharedRegions.end()) {
        const Layout layout = names.layoutOfVariable(shared->name);
        const bool isDynamic = shared->origin == Region::Origin::DynamicShared;
        return {.name = Names::ofVariable(shared->name),
                .space = shared->space,
                .origin = shared->origin,
                .elementBytes = layout.elementBytes
                                    ? layout.elementBytes
                                    : kernel.usageOf(kernel.pointers.ofVariable(shared->name)).smallestBytes,
                .bytes = isDynamic ? launch.dynamicSharedBytes : shared->bytes,
                .shape = isDynamic ? std::vector<uint64_t>() : layout.shape};
    }
    auto local = std::ranges::find(program.localRegions, array, &Region::address);
    if (local == program.localRegions.end())
        return {.origin = array == Case::heap ? Region::Origin::Heap : Region::Origin::Parameters};
    // A constant index goes through the frame's address. The frame's variables are listed right after it.
    const int64_t frame = local->offset;
    if (local->origin == Region::Origin::Frame) {
        for (auto next = local + 1; next != program.localRegions.end() && next->origin == Region::Origin::Variable;
             ++next) {
            if (uint64_t(frame + offset - next->offset) < next->bytes) {
                local = next;
                break;
            }
        }
    }
    return {local->name, local->space, local->origin, local->elementBytes, local->bytes, {}, local->offset - frame};
}

Finding Scene::findingFor(FindingKind kind, const Case &which, const Evidence &evidence) const
{
    const Place place = kernel.facts[which.site].place;
    return {.kind = kind,
            .file = place.file > 1 ? kernel.program->module->files[place.file] : std::string(),
            .line = place.line,
            .thread = idOf(evidence.example.thread),
            .count = evidence.count};
}

void Scene::locate(Finding &finding, const Subject &subject, const Evidence &evidence)
{
    if (subject.name.empty())
        return;
    finding.buffer = subject.name;
    finding.index = subject.indexAt(evidence.example.offset);
    for (const int64_t offset : evidence.offsets)
        if (const int64_t index = subject.indexAt(offset); uint64_t(index) < subject.bytes / subject.elementBytes &&
                                                           (finding.cells.empty() || finding.cells.back() != index))
            finding.cells.push_back(index);
}

std::string howOften(const Evidence &evidence)
{
    if (evidence.threads == 1)
        return evidence.count == 1 ? "" : phrase("It does this {} times.", evidence.count);
    return evidence.count == evidence.threads
               ? phrase("{} threads do this.", evidence.threads)
               : phrase("{} threads do this, {} times in all.", evidence.threads, evidence.count);
}

std::string accessClause(const std::string &thread, Role role, const std::string &object)
{
    if (isAmong(role, readRoles))
        return phrase("{} reads {}", thread, object);
    return isAmong(role, updateRoles) ? phrase("{} updates {}", thread, object)
                                      : phrase("{} writes {}", thread, object);
}

} // namespace wg::check
