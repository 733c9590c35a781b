#include "core/check/report/Wording.h"

#include <fmt/core.h>

namespace wg::check {
namespace {

std::string_view spellUse(Use use)
{
    switch (use) {
    case Use::Store: return "stores";
    case Use::Branch: return "makes a decision with";
    case Use::Address: return "computes an address from";
    case Use::Update: return "updates";
    case Use::Print: return "prints";
    case Use::Argument: return "passes on";
    }
    return {};
}

std::string unsetHint(const Scene &scene, const Case &which, const Evidence &evidence, const Subject &subject)
{
    if (subject.space == ptx::Space::Shared)
        return " Shared memory starts out with arbitrary contents in every block.";
    if (subject.space == ptx::Space::Local)
        return " A local variable starts out with arbitrary contents.";
    if (subject.origin == cpu::Region::Origin::Heap)
        return " Memory from malloc starts out with arbitrary contents.";
    const bool accumulates =
        evidence.example.use == Use::Update ||
        (evidence.example.use == Use::Store && scene.textOf(which.otherSite).find("+=") != std::string_view::npos &&
         scene.lineOf(which.site) == scene.lineOf(which.otherSite) &&
         scene.textOf(which.site).find(subject.name + "[") < scene.textOf(which.site).find("+="));
    return accumulates ? fmt::format(" Device memory does not start at zero: give {} its starting values first.",
                                     subject.whole())
                       : std::string();
}

} // namespace

Finding wordUnset(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    const Example &example = evidence.example;
    Finding finding = scene.findingFor(FindingKind::UninitializedRead, which, evidence);
    finding.otherLine = scene.lineOf(which.otherSite);
    const std::string thread = capitalised(scene.spell(example.thread));
    const std::string often = howOften(evidence);

    if (which.cause == Cause::AbsentLane) {
        finding.kind = FindingKind::WarpMask;
        std::swap(finding.line, finding.otherLine);
        finding.message = fmt::format(
            "This shuffle takes a value from lane {}, which has no part in it, so the value is arbitrary. {} {} it on "
            "line {}.{} Use the result only where the source lane is active and in the mask.",
            example.offset % cpu::warpLanes, thread, spellUse(example.use), finding.otherLine, often);
        return finding;
    }

    std::string source;
    std::string hint;
    if (which.cause == Cause::UnsetVariable) {
        const ptx::DebugVariable *variable = scene.names.variableOf(scene.kernel.program->ops[which.array]);
        source = variable ? fmt::format("`{}`", variable->name) : "a variable";
        hint = variable ? fmt::format(" Give it a value where it is declared, on line {}.", variable->line) : "";
    } else {
        const Subject subject = scene.subjectOf(which.array, example.offset);
        Scene::locate(finding, subject, evidence);
        source = subject.element(example.offset);
        if (subject.space == ptx::Space::Local && subject.bytes == subject.elementBytes &&
            subject.bytes > sizeof(uint64_t))
            source = "a part of " + source;
        hint = unsetHint(scene, which, evidence, subject);
    }
    if (example.use == Use::Update && finding.line == finding.otherLine)
        finding.message = fmt::format(
            "{} updates {}, which nothing has set.{}{}", thread, source,
            evidence.count > 1 ? fmt::format(" {} unset cells are updated like this.", evidence.count) : "", hint);
    else
        finding.message = fmt::format(
            "{} {} a value that comes from {}, which nothing had set when {} read it.{}{}", thread,
            spellUse(example.use), source,
            finding.line == finding.otherLine ? "this line" : fmt::format("line {}", finding.otherLine), often, hint);
    return finding;
}

} // namespace wg::check
