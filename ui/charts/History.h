#pragma once

#include "core/run/Report.h"

#include <QCoreApplication>
#include <QTime>

#include <deque>

namespace wg::ui {

/// The runs of one document, oldest first. It keeps their sources and times, and none of their buffers.
class History
{
    Q_DECLARE_TR_FUNCTIONS(History)

public:
    struct Run {
        int number = 0;
        QTime time;
        QByteArray source;
        QString edit; ///< What differs from the run before, in a few words.
        QString device;
        run::Status status = run::Status::Ran;
        run::Timing kernel;
    };

    /// Older runs are dropped, but never the baseline.
    static constexpr size_t mostRuns = 100;

    void add(const QByteArray &source, const run::Report &report);
    const std::deque<Run> &runs() const { return m_runs; }
    /// Null if there is none of this number.
    const Run *find(int number) const;
    /// 0 unpins.
    void pin(int number) { m_baseline = number; }
    const Run *baseline() const { return find(m_baseline); }
    /// "2.1× faster" than the baseline or, without one, than the run before; or why that cannot be said.
    QString verdict(const Run &run) const;

private:
    std::deque<Run> m_runs;
    int m_baseline = 0;
};

} // namespace wg::ui
