#include "core/check/report/Wording.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"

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
    const std::string thread = scene.spell(example.thread);
    const unsigned otherLane = example.other.lane % cpu::warpLanes;
    std::string what;
    std::string advice =
        phrase("Every lane in the mask must make this call with the same mask: move the call out of the condition, or "
               "name only the lanes that get here, which `__ballot_sync` can tell beforehand.");

    switch (which.cause) {
    case Cause::SplitBarrier:
        finding.otherLine = scene.lineOf(which.otherSite);
        what = phrase("{} waits at this barrier while {} waits at another, on line {}.", thread,
                      scene.spell(example.other, example.thread), finding.otherLine);
        advice = phrase("All the threads of a block must reach the same barrier: move it out of the code that only "
                        "some of them run.");
        break;
    case Cause::SkippedBarrier:
        what = phrase("{} goes past this barrier without reaching it, while {} waits at it.", thread,
                      scene.spell(example.other, example.thread));
        advice = phrase("All the threads of a block that have not returned must reach it equally often: move it out of "
                        "the condition or loop that differs among them.");
        break;
    case Cause::LaneNotInMask:
        what = phrase("{} is lane {} of its warp, but makes this call with the mask {:#x}, which leaves that lane out.",
                      thread, example.thread.lane % cpu::warpLanes, example.mask);
        advice = phrase("The mask needs a bit for each lane that takes part: 0xffffffff for a whole warp.");
        break;
    case Cause::SkippedCollective:
        what = phrase("{} makes this call with the mask {:#x}, but lane {} of its warp goes past it.", thread,
                      example.mask, otherLane);
        break;
    default:
        what = phrase("{} makes this call with the mask {:#x}, and waits for ever for lane {} of its warp.", thread,
                      example.mask, otherLane);
    }
    finding.message = sentences({what, howOften(evidence), advice});
    return finding;
}

} // namespace wg::check
