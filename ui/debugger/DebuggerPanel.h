#pragma once

#include "core/replay/Answer.h"

#include <QWidget>

#include <deque>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QSlider;
class QStackedLayout;
class QTabBar;
class QTreeWidget;

namespace wg::worker {
class Replayer;
}

namespace wg::ui {

class Asker;
class ThreadChooser;
class VariableTree;
class WarpTable;

/// Steps one thread in both directions, or either thread of a race.
class DebuggerPanel : public QWidget
{
    Q_OBJECT

public:
    enum class State : uint8_t { Closed, Moving, Stopped };

    explicit DebuggerPanel(worker::Replayer &replayer);

    std::function<std::vector<replay::Breakpoint>()> breakpoints = [] { return std::vector<replay::Breakpoint>(); };
    /// Gives it a button. A null action leaves a gap.
    void addButton(QAction *action);

    /// One thread, or both of a race. The warning stays in view.
    void open(const std::vector<replay::Moment> &moments, const QString &warning = {});
    /// Stops in the first thread that meets a breakpoint or, without any, at the start of the first thread.
    void search(std::optional<int> launch);
    void go(replay::Motion motion, bool isBackward);
    void end();

    State state() const;
    /// These are null while there is none.
    const replay::Stop *stop() const;
    const replay::Stop *rivalStop() const;
    /// The one that is chosen in the call stack.
    const replay::Frame *frame() const;
    /// Lights up its cells again.
    void announceCells() { emit cellsLit(m_lit); }

signals:
    /// Its state, its stop or its frame has.
    void changed();
    void cellsLit(const std::vector<wg::replay::CellSet> &sets);
    void startRequested();

private:
    /// With Motion::Stay, it is a jump to `step`.
    struct Move {
        replay::Motion motion;
        bool isBackward = false;
        uint64_t step = 0;
    };

    void connectParts();
    void begin(std::vector<replay::Query> openings, const QString &warning);
    void advance();
    void showStop();
    void showFrame();
    void showTouches();

    Asker *m_asker;
    ThreadChooser *m_chooser;
    QHBoxLayout *m_buttons;
    QSlider *m_slider;
    QLabel *m_position;
    QTabBar *m_sides;
    QLabel *m_action;
    QComboBox *m_extent;
    VariableTree *m_variables;
    QTreeWidget *m_stack;
    WarpTable *m_warp;
    QStackedLayout *m_pages;

    std::vector<replay::Stop> m_stops; ///< One for each thread that is open.
    // What is still to be asked, in this order.
    std::deque<replay::Query> m_openings;
    std::deque<Move> m_moves;
    bool m_needsFootprint = false;
    bool m_isOpen = false;
    std::vector<replay::CellSet> m_lit;
};

} // namespace wg::ui
