#pragma once

#include <QStackedWidget>

#include <string>
#include <vector>

class QLabel;

namespace wg::ui {

class CodeView;

/// The PTX of the current document, with each instruction's source line beside it. Source lines count from 1.
class PtxPane : public QStackedWidget
{
    Q_OBJECT

public:
    /// How the PTX stands to the source. Only while it is Current are their lines linked.
    enum class State { Current, AwaitingCompile, Stale };

    explicit PtxPane(QWidget *parent = nullptr);

    void setPtx(const std::string &ptx);
    void setState(State state);
    /// Lights up the instructions that this line became, and scrolls to the first.
    void showSourceLine(int line);

signals:
    /// The user has moved to an instruction of this line; 0 if it has none.
    void sourceLineChosen(int line);

private:
    void numberRows();

    CodeView *m_view;
    QLabel *m_staleNote;
    State m_state = State::Current;
    std::string m_ptx;
    std::vector<int> m_sourceLines; ///< For each line of the view.
    int m_shownLine = 0;
};

} // namespace wg::ui
