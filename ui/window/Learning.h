#pragma once

#include "core/course/Judge.h"
#include "ui/lessons/Coursework.h"
#include "ui/window/VerdictLine.h"

#include <QPointer>

namespace wg::ui {

class Docks;
class LessonPanel;
class Page;
class Panels;
class Runner;
class Workspace;

/// What the window does for lessons: it opens the student's copies, saves them as they run, and has each run that
/// goes well judged. All that it is given outlives it.
class Learning : public QObject
{
    Q_OBJECT

public:
    Learning(const QString &folder, Workspace &workspace, Runner &runner, Docks &docks, Panels &panels);

    const Coursework &coursework() const { return m_coursework; }
    /// Opens the student's copy in place of other lessons' saved ones. Null if that fails, and a notice says why.
    Page *open(const Lesson &lesson);

    bool isJudging() const { return m_judge != nullptr; }
    /// Does nothing unless isJudging().
    void stop();
    /// The runner's, except that a lesson's run is only as good as its other cases.
    Verdict verdict() const;

signals:
    void lessonShown();
    void judgingChanged();

private:
    const Lesson *lessonOf(const Page *page) const;
    void followSubject();
    void takeRun(Page *page);
    void judge(const Lesson &lesson, Page &page);
    void endJudging(const Verdict &verdict);
    void clearOutcome();
    void runCase(const std::vector<lab::Setting> &settings);
    void askToRestart();
    void restart(const Lesson &lesson);
    void saveQuietly(Page &page);

    Workspace &m_workspace;
    Runner &m_runner;
    Panels &m_panels;
    Coursework m_coursework;
    LessonPanel *m_panel;
    std::unique_ptr<course::Judge> m_judge;
    QPointer<Page> m_judged; ///< The page that `m_verdict` is about.
    Verdict m_verdict;
};

} // namespace wg::ui
