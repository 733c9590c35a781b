#include "core/run/engine/ProgramScenario.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/compile/Source.h"
#include "core/program/Replay.h"
#include "core/run/engine/Programs.h"

#include <algorithm>

namespace wg::run {

ProgramScenario::ProgramScenario(ProgramRequest request, std::vector<program::Code> codes)
    : m_request(std::move(request)), m_codes(std::move(codes))
{
    for (const program::Code &code : m_codes) {
        if (code)
            std::ranges::copy(code->headers, std::back_inserter(m_headers));
    }
    for (const program::Allocation &allocation : m_request.recording->allocations)
        m_layouts.push_back(run::layoutOf(allocation, m_request));
}

const buffer::Layout &ProgramScenario::layoutOf(const std::string &buffer) const
{
    constexpr size_t maxListed = 12;
    const std::vector<program::Allocation> &allocations = m_request.recording->allocations;
    std::string names;
    for (size_t index = 0; index < std::min(allocations.size(), program::maxBuffers); ++index) {
        if (allocations[index].name == buffer)
            return m_layouts[index];
        if (index < maxListed)
            names += (index == 0 ? "" : ", ") + allocations[index].name;
    }
    throw Error(sentences(
        {phrase("The program has no buffer called {}.", buffer), names.empty() ? "" : phrase("It has {}.", names)}));
}

size_t ProgramScenario::unitOf(std::string_view ptx) const
{
    const auto isIt = [ptx](const program::Code &each) { return each && each->ptx == ptx; };
    return std::ranges::find_if(m_codes, isIt) - m_codes.begin();
}

std::string_view ProgramScenario::sourceOf(std::string_view ptx) const
{
    const size_t unit = unitOf(ptx);
    return unit == m_codes.size() ? std::string_view() : m_request.recording->units[unit].source;
}

std::string ProgramScenario::fileOf(std::string_view ptx) const
{
    const size_t unit = unitOf(ptx);
    return unit == 0 || unit == m_codes.size() ? std::string() : m_request.recording->units[unit].path;
}

std::string ProgramScenario::headerText(const std::string &path) const
{
    return compile::readSource(path, m_request.recording->units.front().unsavedHeaders);
}

void ProgramScenario::play(replay::Stage &stage)
{
    const program::Recording &recording = *m_request.recording;
    const auto replay = std::make_shared<program::Replay>(stage, recording, m_codes);
    stage.keep(replay);
    stage.setHeapBytes(recording.heapBytes);
    replay->onPlaced = [&](uint32_t index) {
        const program::Allocation &allocation = recording.allocations[index];
        stage.describe(replay->address(index), {allocation.name, allocation.name, m_layouts[index], allocation.symbol});
    };
    replay->onStored = [&](const program::Step &step) {
        const auto rowsOf = [&](const program::Region &region) {
            return replay::HostStore::Rows{replay->address(region.allocation), region.offset, region.pitch};
        };
        stage.onHostStore(
            {.target = rowsOf(step.target),
             .source = step.kind == program::Step::Kind::Copy ? std::optional(rowsOf(step.source)) : std::nullopt,
             .rowBytes = step.bytes,
             .rows = step.rows,
             .place = {step.file, step.line}});
    };
    replay->keepBuffers();
    while (const std::optional<program::Replay::Launch> next = replay->next()) {
        if (stage.launch(*next->module, next->launch, control).cancelled)
            return;
    }
}

} // namespace wg::run
