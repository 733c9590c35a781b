#include "core/replay/engine/Questions.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/Witness.h"

namespace wg::replay {
namespace {

class Tracker final : public cpu::Observer
{
public:
    Tracker(const Take &take, const FootprintQuery &query) : m_take(take)
    {
        using enum FootprintQuery::Extent;
        const auto own = unsigned(take.launch().block.indexOf(query.thread.id.thread));
        for (unsigned lane = 0; lane < cpu::maxLanes; ++lane)
            if (lane == own || query.extent == Block ||
                (query.extent == Warp && lane / cpu::warpLanes == own / cpu::warpLanes))
                m_lanes.set(lane);
    }

    void access(const cpu::Access &access) override
    {
        const Array *array = m_take.arrayOf(access.region);
        if (!array)
            return;
        (access.lanes & m_lanes).forEach([&](unsigned lane) {
            if (access.op.kind != cpu::OpKind::Store)
                cells.add(*array, false, access.offsetOf(lane), access.bytes);
            if (access.op.kind != cpu::OpKind::Load)
                cells.add(*array, true, access.offsetOf(lane), access.bytes);
        });
    }

    CellGatherer cells;

private:
    const Take &m_take;
    cpu::LaneMask m_lanes;
};

} // namespace

Footprint footprintOf(Scenario &scenario, const FootprintQuery &query)
{
    Footprint footprint;
    Stage(scenario).playTo(query.thread, [&](Take &take) {
        Tracker tracker(take, query);
        take.runBlock(query.thread.id.block, tracker, [](const cpu::Op &) { return false; });
        footprint = {take.shape(), tracker.cells.sets()};
    });
    return footprint;
}

} // namespace wg::replay
