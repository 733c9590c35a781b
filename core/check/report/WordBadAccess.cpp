#include "core/check/report/Wording.h"

#include <fmt/core.h>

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
            return " An `extern __shared__` array gets its size from the launch: give the number of bytes as the third "
                   "value in `<<<...>>>`.";
        if (subject.elementBytes > 1 && highest + 1 == int64_t(subject.bytes))
            return " The third value in `<<<...>>>` counts bytes, not elements: multiply it by the size of an element.";
        return {};
    }
    if (subject.indexAt(evidence.lowest) == -1 && highest == -1)
        return " That is just before the start: the first element has no neighbour on that side.";
    const double threads = double(scene.launch.grid.volume()) * double(scene.launch.block.volume());
    const bool isOwnIndex = !(evidence.traits & Evidence::OffThreadIndex) && subject.space == ptx::Space::Global &&
                            evidence.example.bytes == subject.elementBytes;
    if (isOwnIndex && highest == elements && threads > double(elements + 1))
        return " Only the thread just past the end gets here, as if the guard had `<=` where it needs `<`.";
    if (isOwnIndex && double(highest + 1) == threads) {
        const std::string_view index = onlySubscript(scene.textOf(which.site));
        const std::string_view access = isAmong(evidence.example.role, readRoles) ? "read" : "write";
        if (index.empty())
            return fmt::format(" The grid has more threads than elements: let only the first {} make this {}.",
                               elements, access);
        return fmt::format(" The grid has more threads than elements: guard the {} with `if ({} < {})`.", access, index,
                           nameOfCount(scene, elements));
    }
    if (isPastEnd && highest == elements && !subject.name.empty())
        return fmt::format(" That is just past the end: the last element is number {}.", elements - 1);
    return {};
}

std::string sizeOf(const Subject &subject)
{
    if (subject.name.empty() || subject.origin == cpu::Region::Origin::DynamicShared)
        return counted(subject.bytes, "byte") +
               (subject.bytes && !subject.name.empty()
                    ? ", enough for " + counted(subject.bytes / subject.elementBytes, "element")
                    : "");
    std::string shape;
    for (const uint64_t extent : subject.shape.size() > 1 ? subject.shape : std::vector<uint64_t>())
        shape += fmt::format("{}{}", shape.empty() ? " (" : " × ", extent);
    return counted(subject.bytes / subject.elementBytes, "element") + shape + (shape.empty() ? "" : ")");
}

std::string whatIsWrong(const Scene &scene, const Case &which, const Evidence &evidence, const Subject &subject)
{
    const Example &example = evidence.example;
    const std::string often = howOften(evidence);
    const std::string element = subject.element(example.offset);
    switch (which.cause) {
    case Cause::Wild:
        if (uint64_t(example.offset) < uint64_t{1} << 24)
            return "through a null pointer." + often;
        return fmt::format("at address {:#x}, which is in none of the device's memory.{}{}", uint64_t(example.offset),
                           often,
                           uint64_t(example.offset) >> 40 != 0 && uint64_t(example.offset) >> 47 == 0
                               ? " It looks like a host pointer, which a kernel cannot follow."
                               : "");
    case Cause::Freed: return fmt::format("{}, which has been freed.{}", subject.whole(), often);
    case Cause::ReadOnly: return fmt::format("{}, which a kernel can only read.{}", element, often);
    case Cause::Misaligned:
        return fmt::format(
            "{0} bytes at once from byte {1} of {2} on, but such an access must start at a multiple of {0} "
            "bytes.{3} Access the parts one by one, or arrange the data so that each group is aligned.",
            example.bytes, example.offset, subject.whole(), often);
    default: break;
    }
    const bool straddles = example.offset >= 0 && uint64_t(example.offset) < subject.bytes;
    return fmt::format("{}, but {} has {}.{}{}",
                       straddles ? fmt::format("{} bytes from {} on", example.bytes, element) : element,
                       subject.name.empty() || element.starts_with("element") ? "it" : subject.whole(), sizeOf(subject),
                       often, boundsHint(scene, which, evidence, subject));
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
    finding.message = fmt::format("{} {} {}", capitalised(scene.spell(evidence.example.thread)),
                                  verbFor(evidence.example.role), whatIsWrong(scene, which, evidence, subject));
    std::vector<std::string> others;
    for (const auto *entry : group) {
        const std::string other = scene.subjectOf(entry->first.array, entry->second.example.offset).whole();
        if (other != subject.whole() && std::ranges::count(others, other) == 0)
            others.push_back(other);
    }
    if (!others.empty())
        finding.message += fmt::format(" This line does the same to {}.", listed(others));
    return finding;
}

} // namespace wg::check
