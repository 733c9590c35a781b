#include "core/cpu/exec/Snapshot.h"

#include "core/cpu/exec/Gang.h"
#include "core/cpu/program/Program.h"

#include <algorithm>

namespace wg::cpu {

SparseCopy::SparseCopy(std::span<const std::byte> memory)
{
    static constexpr std::array<std::byte, pageBytes> zeros{};
    for (size_t start = 0; start < memory.size(); start += pageBytes) {
        const auto page = memory.subspan(start, std::min(pageBytes, memory.size() - start));
        if (std::memcmp(page.data(), zeros.data(), page.size()) == 0)
            continue;
        m_starts.push_back(start);
        m_pages.insert(m_pages.end(), page.begin(), page.end());
    }
    m_pages.shrink_to_fit();
}

void SparseCopy::writeTo(std::span<std::byte> memory) const
{
    for (size_t page = 0; page < m_starts.size(); ++page)
        std::memcpy(&memory[m_starts[page]], &m_pages[page * pageBytes],
                    std::min(pageBytes, memory.size() - m_starts[page]));
}

size_t bytesOf(const Snapshot &snapshot)
{
    return sizeof snapshot + snapshot.rows.bytes() + snapshot.shared.bytes() + snapshot.stacks.bytes() +
           (snapshot.groups.size() + 1) * snapshot.values.size() * sizeof(Value) +
           snapshot.patterns.size() * maxLanes * sizeof(int32_t);
}

std::shared_ptr<const Snapshot> Gang::save(const Op &next) const
{
    const Scheduler &scheduler = m_state.scheduler;
    const auto snapshot = std::make_shared<Snapshot>(Snapshot{.next = &next,
                                                              .active = scheduler.active(),
                                                              .living = scheduler.living(),
                                                              .barriers = m_barriers.state(),
                                                              .rows = SparseCopy(m_state.registers.rows()),
                                                              .shared = SparseCopy(m_memory.shared()),
                                                              .stacks = SparseCopy(m_memory.stacks()),
                                                              .hasStored = m_state.hasStored,
                                                              .opsUntilPause = m_opsUntilPause,
                                                              .pauses = m_pauses,
                                                              .yields = m_yields,
                                                              .clock = m_clock});
    const auto keepPatterns = [&](const std::vector<Value> &values) {
        for (const Value &value : values)
            if (!value.isUniform() && !value.isRow())
                snapshot->patterns.try_emplace(value.pattern, value.pattern->offsets,
                                               value.pattern->offsets + m_state.workshop.shape.lanes());
    };
    for (Slot slot = 0; slot < m_program.widths.size(); ++slot)
        snapshot->values.push_back(m_state.registers[slot]);
    keepPatterns(snapshot->values);
    for (const auto &group : scheduler.groups())
        keepPatterns(snapshot->groups.emplace_back(*group).values);
    return snapshot;
}

void Gang::restore(const Snapshot &snapshot)
{
    std::map<const Pattern *, const Pattern *> patterns{{nullptr, nullptr}, {&Value::rowMark, &Value::rowMark}};
    for (const auto &[name, offsets] : snapshot.patterns)
        patterns[name] =
            m_state.workshop.patterns.tabulate([&, &offsets = offsets](unsigned lane) { return offsets[lane]; })
                .pattern;
    for (Slot slot = 0; slot < snapshot.values.size(); ++slot)
        m_state.registers[slot] = {snapshot.values[slot].base, patterns.at(snapshot.values[slot].pattern)};
    std::vector<Scheduler::Group> groups = snapshot.groups;
    for (Scheduler::Group &group : groups)
        for (Value &value : group.values)
            value.pattern = patterns.at(value.pattern);
    m_state.scheduler.restore(snapshot.active, snapshot.living, std::move(groups));
    m_barriers.restore(snapshot.barriers);
    snapshot.rows.writeTo(m_state.registers.rows());
    snapshot.shared.writeTo(m_memory.shared());
    snapshot.stacks.writeTo(m_memory.stacks());
    m_next = snapshot.next;
    m_state.hasStored = snapshot.hasStored;
    m_opsUntilPause = snapshot.opsUntilPause;
    m_pauses = snapshot.pauses;
    m_yields = snapshot.yields;
    m_clock = snapshot.clock;
}

} // namespace wg::cpu
