#pragma once

#include "ui/problems/Problem.h"

#include <QStackedWidget>

class QTreeWidget;

namespace wg::ui {

/// Every problem of the current document, in full.
class ProblemList : public QStackedWidget
{
    Q_OBJECT

public:
    explicit ProblemList(QWidget *parent = nullptr);

    void setProblems(const Problems &problems);
    const Problems &problems() const { return m_problems; }
    /// Activates the next problem, or with a `step` of -1 the previous one.
    void activateNext(int step);

signals:
    void activated(const wg::ui::Problem &problem);
    /// The user wants to step the thread of a finding, or to know why a cell is wrong.
    void inquiryRequested(const wg::ui::Problem &problem);

private:
    void fill();

    Problems m_problems;
    QTreeWidget *m_list;
};

} // namespace wg::ui
