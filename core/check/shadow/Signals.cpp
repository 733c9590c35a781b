#include "core/check/shadow/Signals.h"

#include "core/cpu/program/LaneMask.h"

#include <algorithm>

namespace wg::check {
namespace {

constexpr uint64_t maxSignalBytes = 128 << 20;
constexpr size_t maxViews = 16;
constexpr int maxSearchSteps = 8192;

bool isBefore(const Moment &moment, const Signals::Release &release, bool inSameBlock)
{
    const bool inWarp = moment.lane / cpu::warpLanes == release.lane / cpu::warpLanes;
    const bool wasSeen =
        moment.lane == release.lane || moment.time < release.blockSeen || (inWarp && moment.time < release.warpSeen);
    const Time fence = inSameBlock ? release.blockFence : release.deviceFence;
    return wasSeen && (moment.isAtomic ? moment.time <= release.time : moment.time < fence);
}

} // namespace

void Signals::release(const Flag &flag, uint64_t block, Release release, const Knowledge &knowledge)
{
    if (m_bytes > maxSignalBytes)
        return;
    const auto [entry, isNew] = m_flags.try_emplace(flag);
    Log &log = entry->second;
    std::vector<Release> &ofBlock = log.releases[block];
    m_bytes += (isNew ? 3 * sizeof(Log) : 0) + (ofBlock.empty() ? sizeof(Log) : 0) + 2 * sizeof(Release);
    release.position = log.length++;
    ofBlock.push_back(release);
    for (const View &view : knowledge) {
        if (view.log != &log) {
            log.imports.push_back({view, release.position});
            m_bytes += 2 * sizeof(Log::Import);
        }
    }
}

void Signals::acquire(const Flag &flag, Knowledge &knowledge)
{
    if (const auto found = m_flags.find(flag); found != m_flags.end())
        learn(knowledge, {&found->second, found->second.length});
}

void Signals::join(Knowledge &knowledge, const Knowledge &other)
{
    for (const View &view : other)
        learn(knowledge, view);
}

void Signals::learn(Knowledge &knowledge, View view)
{
    if (const auto known = std::ranges::find(knowledge, view.log, &View::log); known != knowledge.end()) {
        view.length = std::max(view.length, known->length);
        knowledge.erase(known);
    } else if (knowledge.size() == maxViews) {
        if (m_bytes > maxSignalBytes)
            return;
        Log &summary = m_summaries.emplace_back();
        for (const View &each : knowledge)
            summary.imports.push_back({each, 0});
        m_bytes += sizeof(Log) + maxViews * sizeof(Log::Import);
        knowledge.assign({{&summary, 1}});
    }
    knowledge.push_back(view);
}

bool Signals::covers(const Knowledge &knowledge, uint64_t block, const Moment &moment)
{
    if (m_bytes > maxSignalBytes)
        return true;
    ++m_searches;
    m_open.assign(knowledge.rbegin(), knowledge.rend());
    int steps = maxSearchSteps;
    for (size_t next = 0; next < m_open.size(); ++next) {
        const auto [log, length] = m_open[next];
        if (log->search == m_searches && log->searchedLength >= length)
            continue;
        log->search = m_searches;
        log->searchedLength = length;
        if (const auto found = log->releases.find(moment.block); found != log->releases.end()) {
            const std::vector<Release> &releases = found->second;
            auto release = std::ranges::lower_bound(releases, length, {}, &Release::position);
            for (; release != releases.begin() && release[-1].time >= moment.time; --release)
                if (isBefore(moment, release[-1], moment.block == block) || --steps < 0)
                    return true;
        }
        for (auto import = log->imports.rbegin(); import != log->imports.rend(); ++import) {
            if (--steps < 0)
                return true;
            if (import->position < length)
                m_open.push_back(import->view);
        }
    }
    return false;
}

} // namespace wg::check
