#pragma once

#include <QStackedWidget>

#include <string>
#include <vector>

namespace wg::ui {

class CodeView;

/// The PTX of the current document, with each instruction's source line beside it. Source lines count from 1.
class PtxPane : public QStackedWidget
{
    Q_OBJECT

public:
    explicit PtxPane(QWidget *parent = nullptr);

    void setPtx(const std::string &ptx);
    /// Lights up the instructions that this line became, and scrolls to the first.
    void showSourceLine(int line);

signals:
    /// The user has moved to an instruction of this line; 0 if it has none.
    void sourceLineChosen(int line);

private:
    CodeView *m_view;
    std::string m_ptx;
    std::vector<int> m_sourceLines; ///< For each line of the view.
    int m_shownLine = 0;
};

} // namespace wg::ui
