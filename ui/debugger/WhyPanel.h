#pragma once

#include "core/replay/Answer.h"
#include "core/run/Report.h"
#include "ui/common/Job.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedLayout;
class QToolButton;
class QTreeWidget;

namespace wg::worker {
class Replayer;
}

namespace wg::ui {

class Asker;

/// Why a cell holds what it does: every write to it, and the reads behind the chosen write. Each read leads on to the
/// history of its own cell.
class WhyPanel : public QWidget
{
    Q_OBJECT

public:
    /// Where a cell was chosen, if that was before the run's end.
    struct Snapshot {
        quint64 launches = 0;
        QString buffer; ///< Its name then.
    };

    explicit WhyPanel(worker::Replayer &replayer);

    /// The run that the replayer is asked about. The cell that is showing is explained afresh.
    void setReport(const run::Report &report);
    void clear();
    void explain(const replay::Cell &cell, const std::optional<Snapshot> &snapshot = {});
    /// The history of a cell in the shared memory of a thread that is being stepped.
    void explainShared(const replay::Cell &cell, const replay::Stop &stop);
    /// Lights up its cells again.
    void announceCells() { emit cellsLit(m_lit); }
    /// Those of the chosen write's block, as it makes that write.
    const std::vector<replay::SharedArray> &sharedArrays() const { return m_shared; }
    /// Null if none is chosen.
    const replay::Write *currentWrite() const;
    /// The history of one of those arrays' cells.
    void explainShared(const replay::Cell &cell);
    bool isWaiting() const;

signals:
    /// `warning` is not empty if the replay differs from the run.
    void stepRequested(const wg::replay::Moment &moment, const QString &warning);
    void placeChosen(const wg::replay::Place &place);
    void cellChosen(const wg::replay::Cell &cell);
    void cellsLit(const std::vector<wg::replay::CellSet> &sets);

private:
    void connectParts();
    /// With what a shared cell is `showing`, it picks a write that left that.
    void askForHistory(const std::vector<replay::SharedArray> &showing = {});
    void showHistory(const replay::History &history, const std::vector<replay::SharedArray> &showing);
    void showSummary();
    QString headline() const;
    const Snapshot *snapshot() const { return m_snapshot && m_path.size() == 1 ? &*m_snapshot : nullptr; }
    /// Null unless the history was reached by a read, and that saw what the host had written.
    const replay::HostWrite *hostWriteSeen() const;
    void chooseWrite();
    void showSources(const replay::Sources &sources);
    void followRead(int row);
    void light(std::vector<replay::CellSet> sets);

    Asker *m_asker;
    QToolButton *m_back;
    QLabel *m_headline;
    QComboBox *m_extent;
    QPushButton *m_step;
    QTreeWidget *m_writes;
    QTreeWidget *m_reads;
    QTreeWidget *m_sets;
    QStackedLayout *m_pages;
    run::Report m_report;
    Job m_fetching;                           ///< What a remote run left in the cell.
    std::vector<replay::HistoryQuery> m_path; ///< From the cell that the user chose to the one that is showing.
    std::optional<Snapshot> m_snapshot;       ///< Of the first cell of the path.
    replay::History m_history;
    std::vector<replay::Touch> m_touches;
    std::vector<replay::CellSet> m_lit;
    std::vector<replay::SharedArray> m_shared;
    QString m_warning; ///< About the first cell of the path.
};

} // namespace wg::ui
