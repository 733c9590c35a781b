#include "core/cpu/exec/LaunchState.h"

#include "core/base/Phrase.h"
#include "core/cpu/Observer.h"
#include "core/cpu/memory/Memory.h"
#include "core/cpu/program/Program.h"

#include <algorithm>

namespace wg::cpu {

LaunchState::LaunchState(const Program &program, Memory &memory, const device::Launch &launch,
                         const device::LaunchControl &control, const Observation *observation)
    : program(program), memory(memory), grid(launch.grid), observation(observation),
      sharedRegions(program.sharedRegions), m_control(control),
      m_blocksToRun(observation && !observation->blocks.empty() ? observation->blocks.size() : grid.volume()),
      m_parameterBytes(program.pack(launch.arguments))
{
    sharedRegions.front().bytes = launch.dynamicSharedBytes;
    parameters = {.space = ptx::Space::Param,
                  .origin = Region::Origin::Parameters,
                  .address = address::regionIn(address::parameterSegment),
                  .bytes = m_parameterBytes.size(),
                  .data = m_parameterBytes.data()};
    if (observation)
        for (const Op &op : program.ops)
            watched.push_back(char(!observation->watches || observation->watches(op)));
    if (program.synchronisesGrid)
        gridWorkspace = memory
                            .add({.origin = Region::Origin::Variable,
                                  .elementBytes = 4,
                                  .bytes = 64,
                                  .name = phrase("the grid's barrier")})
                            .address;
}

LaunchState::~LaunchState()
{
    if (gridWorkspace)
        memory.remove(gridWorkspace);
}

std::optional<std::string> LaunchState::poll()
{
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (m_control.stop.stop_requested() || now > m_endAfterFault.load())
        m_ended = true;
    if (hasEnded())
        return std::nullopt;
    const uint64_t done = blocksDone();
    if (m_control.progress && std::this_thread::get_id() == m_launchingThread && now - m_lastReport >= 100ms) {
        m_lastReport = now;
        m_control.progress(done, m_blocksToRun);
    }
    const auto secondsSince = [&](Clock::time_point then) { return std::chrono::duration<double>(now - then).count(); };
    if (m_control.deadline) {
        if (now < *m_control.deadline)
            return std::nullopt;
        return phrase("The time limit ran out after {:.1f} s of this launch, with {} of {} blocks finished.",
                      secondsSince(m_start), done, m_blocksToRun);
    }
    if (m_blocksDoneWhenSeen.load() != done) {
        m_lastProgress = now;
        m_blocksDoneWhenSeen = done;
    } else if (now - m_lastProgress.load() > m_control.patience) {
        return phrase("No block has finished for {:.0f} s.", secondsSince(m_lastProgress.load()));
    }
    return std::nullopt;
}

void LaunchState::failSoon(Finding finding)
{
    const std::lock_guard lock(m_mutex);
    const auto blockOf = [&](const Finding &fault) {
        return fault.thread ? grid.indexOf(fault.thread->block) : ~uint64_t{0};
    };
    if (!m_fault)
        m_endAfterFault = Clock::now() + std::chrono::milliseconds(100);
    if (!m_fault || blockOf(finding) < blockOf(*m_fault))
        m_fault = std::move(finding);
}

void LaunchState::fail(Finding finding)
{
    failSoon(std::move(finding));
    m_ended = true;
}

void LaunchState::fail(std::exception_ptr exception)
{
    const std::lock_guard lock(m_mutex);
    if (!m_exception)
        m_exception = std::move(exception);
    m_ended = true;
}

void LaunchState::print(Dim3 block, std::string_view text)
{
    const std::lock_guard lock(m_mutex);
    const size_t before = m_outputBytes.fetch_add(text.size());
    if (before < maxOutputBytes)
        m_outputByBlock[grid.indexOf(block)] += text.substr(0, maxOutputBytes - before);
}

device::LaunchResult LaunchState::result()
{
    if (m_exception)
        std::rethrow_exception(m_exception);
    device::LaunchResult result{.milliseconds =
                                    std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(),
                                .fault = m_fault,
                                .cancelled = hasEnded() && !m_fault};
    for (const auto &[block, text] : m_outputByBlock)
        result.output += text;
    if (!acceptsOutput())
        result.output +=
            "\n[" + phrase("The launch printed more than {} bytes. The rest was dropped.", maxOutputBytes) + "]\n";
    return result;
}

} // namespace wg::cpu
