#include "core/replay/engine/Take.h"

#include "core/base/Phrase.h"
#include "core/cpu/memory/Address.h"
#include "core/replay/Words.h"
#include "core/replay/engine/Shortcuts.h"
#include "core/replay/engine/Stage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace wg::replay {
namespace {

constexpr check::Roles changingRoles = check::Roles(~check::readRoles);

/// Passes on the events of one block, and ends the launch with that block.
class OneBlock final : public cpu::Observer
{
public:
    /// Without a `target`, the launch ends as the block starts.
    OneBlock(Dim3 block, cpu::Observer *target) : m_block(block), m_target(target) {}

    void blockStarted(cpu::BlockView &view) override
    {
        if (view.blockIndex() != m_block)
            return;
        if (!m_target)
            throw SeenEnough();
        m_shown = m_target;
        m_shown->blockStarted(view);
    }
    void blockFinished() override
    {
        m_shown->blockFinished();
        if (m_shown == m_target)
            throw SeenEnough();
    }
    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override { m_shown->before(op, lanes); }
    void after(const cpu::Op &op, const cpu::LaneMask &lanes) override { m_shown->after(op, lanes); }
    void access(const cpu::Access &access) override { m_shown->access(access); }
    void barrierReleased(std::span<const cpu::Waiters> waiters) override { m_shown->barrierReleased(waiters); }
    void badAccess(const cpu::BadAccess &access) override { m_shown->badAccess(access); }

private:
    Dim3 m_block;
    cpu::Observer *m_target;
    cpu::Observer m_nobody;
    cpu::Observer *m_shown = &m_nobody;
};

bool watchesNothing(const cpu::Op &)
{
    return false;
}

} // namespace

Cell Array::cellAt(int64_t byteOffset) const
{
    return {finalName, cpu::elementAt(byteOffset, layout.type.bytes), isShared};
}

Take::Take(Stage &stage, int index, device::Module &module, device::Launch launch, device::LaunchControl control)
    : m_stage(stage), m_index(index), m_module(module), m_launch(std::move(launch)), m_control(std::move(control))
{
    const ptx::DebugInfo &debug = stage.debugInfo();
    for (const cpu::Region &region : kernel().program->sharedRegions) {
        const auto found = debug.shared.find(region.name);
        const ptx::DebugVariable variable = found == debug.shared.end() ? ptx::DebugVariable{} : found->second;
        const auto namesakes = std::ranges::count(m_shared, variable.name, &Array::name);
        const uint64_t bytes = m_shared.empty() ? m_launch.dynamicSharedBytes : region.bytes;
        m_shared.push_back(
            {.name = variable.name,
             .finalName = namesakes ? fmt::format("{} ({})", variable.name, namesakes + 1) : variable.name,
             .layout = layoutOfVariable(debug, variable.type, bytes, region.elementBytes),
             .isShared = true,
             .isFilled = false});
    }
    m_isIndependent = !kernel().needsOneWorker() && std::ranges::none_of(stage.arrays(), [this](const auto &entry) {
        const check::Roles roles = rolesOf(entry.first);
        return (roles & check::updateRoles) || ((roles & check::readRoles) && (roles & changingRoles));
    });
}

LaunchShape Take::shape() const
{
    return {ptx::sourceName(m_launch.kernelSymbol), m_launch.grid, m_launch.block};
}

const check::Kernel &Take::kernel(bool literal) const
{
    return m_stage.kernel(m_module, m_launch.kernelSymbol, literal);
}

void Take::requireThread(const ThreadId &id) const
{
    const auto isOutside = [](Dim3 at, Dim3 extent) {
        return at.x >= extent.x || at.y >= extent.y || at.z >= extent.z;
    };
    const Dim3 grid = m_launch.grid;
    const Dim3 block = m_launch.block;
    if (isOutside(id.block, grid))
        throw Error(phrase("Launch {} has no block ({}, {}, {}): its grid is {} × {} × {}, counted from 0.", m_index,
                           id.block.x, id.block.y, id.block.z, grid.x, grid.y, grid.z));
    if (isOutside(id.thread, block))
        throw Error(phrase("Launch {} has no thread ({}, {}, {}): its block is {} × {} × {}, counted from 0.", m_index,
                           id.thread.x, id.thread.y, id.thread.z, block.x, block.y, block.z));
}

const Array *Take::arrayOf(const cpu::Region &region) const
{
    if (region.space == ptx::Space::Shared)
        return &m_shared[cpu::address::sharedRegionOf(uint32_t(region.address))];
    const Array *array = region.space == ptx::Space::Local ? nullptr : m_stage.arrayAt(region.address);
    return array && !array->isHidden ? array : nullptr;
}

Place Take::placeOf(check::Place place) const
{
    return {place.file <= 1 ? m_stage.file() : kernel().program->module->files[place.file], place.line};
}

/// Any aligned word of an argument may be a pointer, since a struct can hold several.
check::Sources Take::sourcesOf(device::Address address, bool literal) const
{
    const check::Kernel &studied = kernel(literal);
    check::Sources sources = studied.pointers.ofVariable(m_stage.arrayAt(address)->symbol);
    for (size_t index = 0; index < m_launch.arguments.size(); ++index) {
        const std::vector<std::byte> &bytes = m_launch.arguments[index];
        for (size_t at = 0; at + sizeof address <= bytes.size(); at += sizeof address) {
            device::Address word = 0;
            std::memcpy(&word, &bytes[at], sizeof word);
            if (cpu::address::segmentOf(word) == cpu::address::segmentOf(address))
                sources |= studied.pointers.ofParameter(index);
        }
    }
    return sources;
}

bool Take::cutDownFor(const cpu::Region &region)
{
    return skipLoops(*kernel(true).program, kernel(true), sourcesOf(region.address, true));
}

bool Take::mayRead(const cpu::Region &region) const
{
    return !m_stage.arrayAt(region.address) || (rolesOf(region.address) & (check::readRoles | check::signalRoles));
}

bool Take::mayWrite(const cpu::Region &region) const
{
    return !m_stage.arrayAt(region.address) || (rolesOf(region.address) & changingRoles);
}

// Blocks that store different values in one cell would leave any of them, so a small launch keeps its order.
bool Take::suitsAllCores() const
{
    return m_isIndependent && m_launch.grid.volume() * m_launch.block.volume() > 65536;
}

bool Take::run(const cpu::Observation &observation, bool literal)
{
    try {
        m_fault = m_stage.observe(kernel(literal).program, m_launch, m_control, observation).fault;
    } catch (const SeenEnough &) {
        m_fault.reset();
    }
    if (m_fault)
        m_fault->launch = m_index;
    return !m_fault;
}

// Without an observer, a bad access would end the launch, and small blocks would run in step.
bool Take::runUnwatched()
{
    return run({.makeObserver = [] { return std::make_unique<cpu::Observer>(); },
                .watches = watchesNothing,
                .workers = suitsAllCores() ? 0U : 1U,
                .watchpoint = cpu::Watchpoint{}});
}

bool Take::runBlock(Dim3 block, cpu::Observer &observer, Watches watches, bool literal)
{
    const uint64_t index = m_launch.grid.indexOf(block);
    const bool runsAlone = runsBlocksAlone();
    if (runsAlone && !m_isIndependent && index > 0)
        m_stage.advanceToBlock(index, [&] {
            run({.makeObserver = [&] { return std::make_unique<OneBlock>(block, nullptr); },
                 .watches = watchesNothing,
                 .workers = 1,
                 .watchpoint = cpu::Watchpoint{}});
        });
    return run({.makeObserver = [&] { return std::make_unique<OneBlock>(block, &observer); },
                .watches = std::move(watches),
                .blocks = runsAlone ? std::span(&index, 1) : std::span<const uint64_t>(),
                .workers = 1},
               literal);
}

bool Take::resumeBlock(Dim3 block, cpu::Observer &observer, const cpu::Snapshot &snapshot)
{
    // The play's deadline and its reports of progress went with it.
    m_control = {};
    const uint64_t index = m_launch.grid.indexOf(block);
    return run({.makeObserver = [&] { return std::make_unique<OneBlock>(block, &observer); },
                .blocks = std::span(&index, 1),
                .workers = 1,
                .resumesFrom = &snapshot},
               true);
}

} // namespace wg::replay
