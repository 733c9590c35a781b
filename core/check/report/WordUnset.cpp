#include "core/check/report/Wording.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <fmt/core.h>

namespace wg::check {
namespace {

std::string useClause(const std::string &thread, Use use, const std::string &value)
{
    switch (use) {
    case Use::Store: return phrase("{} stores {}", thread, value);
    case Use::Branch: return phrase("{} makes a decision with {}", thread, value);
    case Use::Address: return phrase("{} computes an address from {}", thread, value);
    case Use::Update: return phrase("{} updates {}", thread, value);
    case Use::Print: return phrase("{} prints {}", thread, value);
    case Use::Argument: return phrase("{} passes on {}", thread, value);
    }
    return {};
}

std::string unsetHint(const Scene &scene, const Case &which, const Evidence &evidence, const Subject &subject)
{
    if (subject.space == ptx::Space::Shared)
        return phrase("Shared memory starts out with arbitrary contents in every block.");
    if (subject.space == ptx::Space::Local)
        return phrase("A local variable starts out with arbitrary contents.");
    if (subject.origin == cpu::Region::Origin::Heap)
        return phrase("Memory from malloc starts out with arbitrary contents.");
    const bool accumulates =
        evidence.example.use == Use::Update ||
        (evidence.example.use == Use::Store && scene.textOf(which.otherSite).find("+=") != std::string_view::npos &&
         scene.lineOf(which.site) == scene.lineOf(which.otherSite) &&
         scene.textOf(which.site).find(subject.name + "[") < scene.textOf(which.site).find("+="));
    return accumulates
               ? phrase("Device memory does not start at zero: give {} its starting values first.", subject.whole())
               : std::string();
}

} // namespace

Finding wordUnset(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    const Example &example = evidence.example;
    Finding finding = scene.findingFor(FindingKind::UninitializedRead, which, evidence);
    finding.otherLine = scene.lineOf(which.otherSite);
    const std::string thread = scene.spell(example.thread);
    const std::string often = howOften(evidence);

    if (which.cause == Cause::AbsentLane) {
        finding.kind = FindingKind::WarpMask;
        std::swap(finding.line, finding.otherLine);
        finding.message = sentences(
            {phrase("This shuffle takes a value from lane {}, which has no part in it, so the value is arbitrary.",
                    example.offset % cpu::warpLanes),
             phrase("{} on line {}.", useClause(thread, example.use, phrase("it")), finding.otherLine), often,
             phrase("Use the result only where the source lane is active and in the mask.")});
        return finding;
    }

    std::string source;
    std::string hint;
    if (which.cause == Cause::UnsetVariable) {
        const ptx::DebugVariable *variable = scene.names.variableOf(scene.kernel.program->ops[which.array]);
        source = variable ? fmt::format("`{}`", variable->name) : phrase("a variable");
        hint = variable ? phrase("Give it a value where it is declared, on line {}.", variable->line) : "";
    } else {
        const Subject subject = scene.subjectOf(which.array, example.offset);
        Scene::locate(finding, subject, evidence);
        source = subject.element(example.offset);
        if (subject.space == ptx::Space::Local && subject.bytes == subject.elementBytes &&
            subject.bytes > sizeof(uint64_t))
            source = phrase("a part of {}", source);
        hint = unsetHint(scene, which, evidence, subject);
    }
    const bool isOneLine = finding.line == finding.otherLine;
    if (example.use == Use::Update && isOneLine) {
        finding.message = sentences(
            {phrase("{} updates {}, which nothing has set.", thread, source),
             evidence.count > 1 ? phrase("{} unset cells are updated like this.", evidence.count) : "", hint});
        return finding;
    }
    const std::string use = useClause(thread, example.use, phrase("a value that comes from {}", source));
    finding.message =
        sentences({isOneLine ? phrase("{}, which nothing had set when this line read it.", use)
                             : phrase("{}, which nothing had set when line {} read it.", use, finding.otherLine),
                   often, hint});
    return finding;
}

} // namespace wg::check
