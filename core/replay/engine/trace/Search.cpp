#include "core/replay/engine/Questions.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/trace/Condition.h"

#include <deque>

namespace wg::replay {
namespace {

/// Looks through a launch, block after block, for a thread that meets a breakpoint.
class Searcher final : public cpu::Observer
{
public:
    Searcher(const Code &code, const std::deque<Condition> &conditions, std::optional<ThreadId> &found)
        : m_code(code), m_extent(code.take.launch().block), m_found(found)
    {
        for (const Condition &condition : conditions) {
            Lookout &lookout = m_lookouts.emplace_back(Lookout{&condition});
            for (unsigned lane = 0; lane < m_extent.volume(); ++lane)
                if (condition.admitsThread(m_extent.at(lane)))
                    lookout.threads.set(lane);
        }
    }

    void blockStarted(cpu::BlockView &view) override
    {
        m_view = &view;
        cpu::LaneMask wanted;
        for (Lookout &lookout : m_lookouts) {
            lookout.candidates = lookout.condition->admitsBlock(view.blockIndex()) ? lookout.threads : cpu::LaneMask{};
            lookout.onLine = {};
            wanted |= lookout.candidates;
        }
        m_warps.clear();
        for (unsigned warp = 0; warp < m_mirrors.size(); ++warp) {
            if (wanted.warp(warp) == 0)
                continue;
            if (!m_mirrors[warp])
                m_mirrors[warp] = std::make_unique<Mirror>(m_code, warp, false);
            m_mirrors[warp]->start(view);
            m_warps.push_back(warp);
        }
    }

    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override
    {
        for (const unsigned warp : m_warps)
            if (lanes.warp(warp) != 0)
                m_mirrors[warp]->before(op, lanes.warp(warp));
        const uint32_t index = m_code.program.indexOf(op);
        const OpNote &note = m_code.notes[index];
        if (m_warps.empty() || !note.isStatement)
            return;
        for (Lookout &lookout : m_lookouts) {
            const bool isThere = lookout.condition->place() == m_code.placeOf(index);
            if (isThere)
                ((lanes & lookout.candidates) - lookout.onLine).forEach([&](unsigned lane) {
                    test(*lookout.condition, index, lane);
                });
            lookout.onLine = isThere && !note.repeatsLine ? lookout.onLine | lanes : lookout.onLine - lanes;
        }
    }

    void after(const cpu::Op &op, const cpu::LaneMask &lanes) override
    {
        for (const unsigned warp : m_warps)
            if (lanes.warp(warp) != 0)
                m_mirrors[warp]->after(op, lanes.warp(warp));
    }

    void access(const cpu::Access &access) override
    {
        for (const unsigned warp : m_warps)
            m_mirrors[warp]->access(access);
    }

private:
    struct Lookout {
        const Condition *condition;
        cpu::LaneMask threads;
        cpu::LaneMask candidates; ///< In this block.
        cpu::LaneMask onLine;     ///< They have been tested since they last came to the line.
    };

    void test(const Condition &condition, uint32_t op, unsigned thread)
    {
        const Mirror &mirror = *m_mirrors[thread / cpu::warpLanes];
        const unsigned lane = thread % cpu::warpLanes;
        const Scene scene(m_code, mirror.plan, mirror.state.bytes(), m_view);
        const ThreadId id{m_view->blockIndex(), m_extent.at(thread)};
        if (condition.holds(scene, scene.callsOf(lane, op, mirror.depthOf(lane), 1).front(), id, lane)) {
            m_found = id;
            throw SeenEnough();
        }
    }

    const Code &m_code;
    Dim3 m_extent;
    std::optional<ThreadId> &m_found;
    std::vector<Lookout> m_lookouts;
    std::array<std::unique_ptr<Mirror>, cpu::maxLanes / cpu::warpLanes> m_mirrors;
    std::vector<unsigned> m_warps;
    cpu::BlockView *m_view = nullptr;
};

/// Gives false after a fault or a find.
bool searchLaunch(Take &take, const std::vector<Breakpoint> &breakpoints, std::optional<ThreadId> &found)
{
    const Code code(take);
    std::deque<Condition> conditions;
    for (const Breakpoint &breakpoint : breakpoints)
        if (const check::Place place = conditions.emplace_back(code, breakpoint).place();
            !place || std::ranges::count(code.kernel.facts, place, &check::OpFacts::place) == 0)
            conditions.pop_back();
    if (conditions.empty())
        return take.runUnwatched();

    std::vector<uint64_t> blocks;
    const Dim3 grid = take.launch().grid;
    const bool chooses = take.hasIndependentBlocks() && grid.volume() <= 1 << 20 &&
                         std::ranges::none_of(conditions, &Condition::isAlways);
    for (uint64_t index = 0; chooses && index < grid.volume(); ++index)
        if (std::ranges::any_of(conditions, [&](const Condition &each) { return each.admitsBlock(grid.at(index)); }))
            blocks.push_back(index);
    if (chooses && blocks.empty())
        return take.runUnwatched();
    const bool isWhole = take.run({.makeObserver = [&] { return std::make_unique<Searcher>(code, conditions, found); },
                                   .blocks = blocks,
                                   .workers = 1},
                                  true);
    return isWhole && !found && (!chooses || blocks.size() == grid.volume() || take.runUnwatched());
}

} // namespace

std::optional<Thread> firstThreadAt(Scenario &scenario, const SearchQuery &query)
{
    std::optional<ThreadId> found;
    int launch = 0;
    Stage(scenario).play(
        [&](Take &take) {
            launch = take.index();
            return searchLaunch(take, query.breakpoints, found) && !query.launch;
        },
        query.launch.value_or(0));
    return found ? std::optional(Thread{launch, *found}) : std::nullopt;
}

} // namespace wg::replay
