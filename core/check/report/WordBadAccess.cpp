#include "core/check/report/Wording.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace wg::check {
namespace {

/// The variable that all of a line's subscripts are, if there is just one.
std::string_view onlySubscript(std::string_view line)
{
    std::string_view found;
    for (size_t open = line.find('['); open != std::string_view::npos; open = line.find('[', open + 1)) {
        const std::string_view inside = line.substr(open + 1, line.find(']', open) - open - 1);
        const auto isWordy = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
        if (inside.empty() || !std::ranges::all_of(inside, isWordy) || (!found.empty() && found != inside))
            return {};
        found = inside;
    }
    return found;
}

/// The name of the kernel's one integer parameter that has this value, or else the number.
std::string nameOfCount(const Scene &scene, uint64_t count)
{
    std::vector<std::string> names;
    for (size_t at = 0; at < scene.launch.arguments.size(); ++at) {
        const ptx::DebugVariable *parameter = scene.names.parameter(*scene.kernel.program->kernel, at);
        const std::vector<std::byte> &argument = scene.launch.arguments[at];
        uint64_t value = 0;
        std::memcpy(&value, argument.data(), std::min(argument.size(), sizeof value));
        if (parameter && scene.names.isInteger(parameter->type) && value == count)
            names.push_back(parameter->name);
    }
    return names.size() == 1 ? names.front() : std::to_string(count);
}

std::string boundsHint(const Scene &scene, const Case &which, const Evidence &evidence, const Subject &subject)
{
    const auto elements = int64_t(subject.bytes / subject.elementBytes);
    const int64_t highest = subject.indexAt(evidence.highest);
    const bool isPastEnd = evidence.lowest >= 0;
    if (subject.origin == cpu::Region::Origin::DynamicShared && isPastEnd) {
        if (subject.bytes == 0)
            return phrase("An `extern __shared__` array gets its size from the launch: give the number of bytes as the "
                          "third value in `<<<...>>>`.");
        if (subject.elementBytes > 1 && highest + 1 == int64_t(subject.bytes))
            return phrase(
                "The third value in `<<<...>>>` counts bytes, not elements: multiply it by the size of an element.");
        return {};
    }
    if (subject.indexAt(evidence.lowest) == -1 && highest == -1)
        return phrase("That is just before the start: the first element has no neighbour on that side.");
    const double threads = double(scene.launch.grid.volume()) * double(scene.launch.block.volume());
    const bool isOwnIndex = !(evidence.traits & Evidence::OffThreadIndex) && subject.space == ptx::Space::Global &&
                            evidence.example.bytes == subject.elementBytes;
    if (isOwnIndex && highest == elements && threads > double(elements + 1))
        return phrase("Only the thread just past the end gets here, as if the guard had `<=` where it needs `<`.");
    if (isOwnIndex && double(highest + 1) == threads) {
        const std::string_view index = onlySubscript(scene.textOf(which.site));
        const bool reads = isAmong(evidence.example.role, readRoles);
        if (index.empty())
            return reads ? phrase("The grid has more threads than elements: let only the first {} make this read.",
                                  elements)
                         : phrase("The grid has more threads than elements: let only the first {} make this write.",
                                  elements);
        const std::string guard = "if (" + std::string(index) + " < " + nameOfCount(scene, elements) + ")";
        return reads ? phrase("The grid has more threads than elements: guard the read with `{}`.", guard)
                     : phrase("The grid has more threads than elements: guard the write with `{}`.", guard);
    }
    if (isPastEnd && highest == elements && !subject.name.empty())
        return phrase("That is just past the end: the last element is number {}.", elements - 1);
    return {};
}

std::string sizeOf(const Subject &subject)
{
    const std::string elements = elementsInWords(subject.bytes / subject.elementBytes);
    const bool isDynamic = subject.origin == cpu::Region::Origin::DynamicShared;
    if (subject.name.empty() || (isDynamic && subject.bytes == 0))
        return bytesInWords(subject.bytes);
    if (isDynamic)
        return phrase("{}, enough for {}", bytesInWords(subject.bytes), elements);
    return subject.shape.size() > 1 ? fmt::format("{} ({})", elements, fmt::join(subject.shape, " × ")) : elements;
}

std::string wildAccess(const std::string &thread, const Evidence &evidence)
{
    const Role role = evidence.example.role;
    const auto address = uint64_t(evidence.example.offset);
    if (address < uint64_t{1} << 24)
        return sentences(
            {phrase("{}.", accessClause(thread, role, phrase("through a null pointer"))), howOften(evidence)});
    const bool isHosts = address >> 40 != 0 && address >> 47 == 0;
    return sentences({phrase("{}, which is in none of the device's memory.",
                             accessClause(thread, role, phrase("at address {:#x}", address))),
                      howOften(evidence),
                      isHosts ? phrase("It looks like a host pointer, which a kernel cannot follow.") : ""});
}

std::string whatIsWrong(const Scene &scene, const Case &which, const Evidence &evidence, const Subject &subject)
{
    const Example &example = evidence.example;
    const std::string thread = scene.spell(example.thread);
    const auto access = [&](const std::string &object) { return accessClause(thread, example.role, object); };
    const std::string often = howOften(evidence);
    const std::string element = subject.element(example.offset);
    switch (which.cause) {
    case Cause::Wild: return wildAccess(thread, evidence);
    case Cause::Freed: return sentences({phrase("{}, which has been freed.", access(subject.whole())), often});
    case Cause::ReadOnly: return sentences({phrase("{}, which a kernel can only read.", access(element)), often});
    case Cause::Misaligned:
        return sentences({phrase("{}, but such an access must start at a multiple of {} bytes.",
                                 access(phrase("{} bytes at once from byte {} of {} on", example.bytes, example.offset,
                                               subject.whole())),
                                 example.bytes),
                          often,
                          phrase("Access the parts one by one, or arrange the data so that each group is aligned.")});
    default: break;
    }
    const bool straddles = example.offset >= 0 && uint64_t(example.offset) < subject.bytes;
    const std::string what = access(straddles ? phrase("{} bytes from {} on", example.bytes, element) : element);
    // Unless `element` has subscripts, it ends in the array's name.
    return sentences({subject.name.empty() || subject.isPastShape(example.offset)
                          ? phrase("{}, but it has {}.", what, sizeOf(subject))
                          : phrase("{}, but {} has {}.", what, subject.whole(), sizeOf(subject)),
                      often, boundsHint(scene, which, evidence, subject)});
}

} // namespace

Finding wordBadAccess(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    Subject subject = scene.subjectOf(which.array, evidence.example.offset);
    if (subject.name.empty())
        subject.bytes = evidence.example.arrayBytes;
    Finding finding = scene.findingFor(
        which.cause == Cause::Misaligned ? FindingKind::Misaligned : FindingKind::OutOfBounds, which, evidence);
    Scene::locate(finding, subject, evidence);

    std::vector<std::string> others;
    for (const auto *entry : group) {
        const std::string other = scene.subjectOf(entry->first.array, entry->second.example.offset).whole();
        if (other != subject.whole() && std::ranges::count(others, other) == 0)
            others.push_back(other);
    }
    finding.message = sentences({whatIsWrong(scene, which, evidence, subject),
                                 others.empty() ? "" : phrase("This line does the same to {}.", listInWords(others))});
    return finding;
}

} // namespace wg::check
