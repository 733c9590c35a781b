#pragma once

#include "core/run/Report.h"

#include <QElapsedTimer>

namespace wg::cli {

/// Shows on standard error that slow work is advancing: in place on a terminal, and now and then in a log.
class StatusLine
{
public:
    StatusLine();
    ~StatusLine() { clear(); }

    void show(const run::Progress &progress);
    /// Call it before printing anything else.
    void clear();

private:
    bool m_isTerminal;
    QElapsedTimer m_clock;
    qint64 m_nextAt = 1500;
    size_t m_width = 0;
};

} // namespace wg::cli
