#include "core/replay/Query.h"

namespace wg::replay {

std::vector<Moment> momentsOf(const Finding &finding)
{
    if (!finding.thread)
        return {};
    using enum FindingKind;
    const FindingKind kind = finding.kind;
    const bool endsThread = kind == Assert || kind == Deadlock || kind == Timeout || kind == DeviceFault;
    Moment moment{
        {finding.launch, *finding.thread}, endsThread ? Moment::Event::End : Moment::Event::Finding, finding.line};
    if (finding.index)
        moment.cell = Cell{finding.buffer, *finding.index};
    if (!finding.otherThread || finding.otherThread == finding.thread)
        return {moment};
    moment.rival = finding.otherThread;
    moment.rivalLine = finding.otherLine ? finding.otherLine : finding.line;
    Moment other = moment;
    std::swap(other.thread.id, *other.rival);
    std::swap(other.line, other.rivalLine);
    return {moment, other};
}

} // namespace wg::replay
