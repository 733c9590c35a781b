#pragma once

#include "core/replay/Answer.h"

#include <QTableWidget>

namespace wg::ui {

/// A warp at one step: a column for each lane, a row that says what it is doing, and a row for each variable.
class WarpTable : public QTableWidget
{
    Q_OBJECT

public:
    WarpTable();

    void setStop(const replay::Stop &stop);

signals:
    /// The user wants to step this thread of the block instead.
    void threadActivated(wg::Dim3 thread);

private:
    std::vector<Dim3> m_threads;
    int m_ownLane = -1;
};

} // namespace wg::ui
