#include "core/check/report/Wording.h"

#include <fmt/core.h>

namespace wg::check {

Finding wordMeeting(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    const Example &example = evidence.example;
    const bool isBarrier = which.cause == Cause::SplitBarrier || which.cause == Cause::SkippedBarrier;
    Finding finding =
        scene.findingFor(isBarrier ? FindingKind::BarrierDivergence : FindingKind::WarpMask, which, evidence);
    if (isBarrier)
        finding.otherThread = scene.idOf(example.other);
    const std::string thread = capitalised(scene.spell(example.thread));
    const std::string often = howOften(evidence);
    const unsigned otherLane = example.other.lane % cpu::warpLanes;
    constexpr std::string_view narrowMask =
        "Every lane in the mask must make this call with the same mask: move the call out of the condition, or name "
        "only the lanes that get here, which `__ballot_sync` can tell beforehand.";

    switch (which.cause) {
    case Cause::SplitBarrier:
        finding.otherLine = scene.lineOf(which.otherSite);
        finding.message = fmt::format("{} waits at this barrier while {} waits at another, on line {}.{} All the "
                                      "threads of a block must reach the "
                                      "same barrier: move it out of the code that only some of them run.",
                                      thread, scene.spell(example.other, example.thread), finding.otherLine, often);
        break;
    case Cause::SkippedBarrier:
        finding.message = fmt::format(
            "{} goes past this barrier without reaching it, while {} waits at it.{} All the threads of a block that "
            "have "
            "not returned must reach it equally often: move it out of the condition or loop that differs among them.",
            thread, scene.spell(example.other, example.thread), often);
        break;
    case Cause::LaneNotInMask:
        finding.message = fmt::format("{} is lane {} of its warp, but makes this call with the mask {:#x}, which "
                                      "leaves that lane out.{} The mask "
                                      "needs a bit for each lane that takes part: 0xffffffff for a whole warp.",
                                      thread, example.thread.lane % cpu::warpLanes, example.mask, often);
        break;
    case Cause::SkippedCollective:
        finding.message =
            fmt::format("{} makes this call with the mask {:#x}, but lane {} of its warp goes past it.{} {}", thread,
                        example.mask, otherLane, often, narrowMask);
        break;
    default:
        finding.message =
            fmt::format("{} makes this call with the mask {:#x}, and waits for ever for lane {} of its warp.{} {}",
                        thread, example.mask, otherLane, often, narrowMask);
    }
    return finding;
}

} // namespace wg::check
