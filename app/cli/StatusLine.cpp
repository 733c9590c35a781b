#include "app/cli/StatusLine.h"

#include "app/cli/Print.h"
#include "core/os/Process.h"

#include <fmt/core.h>

#include <utility>

namespace wg::cli {

StatusLine::StatusLine() : m_isTerminal(os::isTerminal(stderr))
{
    m_clock.start();
}

void StatusLine::show(const run::Progress &progress)
{
    if (!progress.warning.empty()) {
        clear();
        print(stderr, fmt::format("warning: {}\n", progress.warning));
    }
    if (m_clock.elapsed() < m_nextAt || (!m_isTerminal && !progress.fraction))
        return;
    m_nextAt = m_clock.elapsed() + (m_isTerminal ? 250 : 15'000);
    const std::string text = progress.text();
    if (!m_isTerminal)
        return print(stderr, text + '\n');
    m_width = std::max(m_width, text.size());
    print(stderr, fmt::format("\r{:{}}", text, m_width));
}

void StatusLine::clear()
{
    if (m_width > 0)
        print(stderr, fmt::format("\r{:{}}\r", "", std::exchange(m_width, 0)));
}

} // namespace wg::cli
