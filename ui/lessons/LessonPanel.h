#pragma once

#include "core/course/Judgement.h"
#include "ui/lessons/Lesson.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace wg::ui {

class Coursework;
class MarkdownView;
class OutcomeBox;

/// One lesson's task, the hints that have been opened, and how the last attempt went.
class LessonPanel : public QWidget
{
    Q_OBJECT

public:
    /// The coursework outlives it.
    explicit LessonPanel(Coursework &coursework, QWidget *parent = nullptr);

    const Lesson &lesson() const { return *m_lesson; }
    void setLesson(const Lesson &lesson);

    void clearOutcome();
    /// The student's own run went wrong, so there is no point in trying the other cases.
    void showFailedRun();
    void showJudging();
    /// `hasOwnDirectives` if the student's copy no longer says what the lesson asks for.
    void showJudgement(const course::Judgement &judgement, bool hasOwnDirectives);
    void showJudgeFailure(const QString &reason);

signals:
    void lessonChosen(const wg::ui::Lesson &lesson);
    void checkRequested();
    void stopRequested();
    /// The student's copy should get these values, and run.
    void caseRequested(const std::vector<wg::lab::Setting> &settings);
    void solutionRequested();
    void restartRequested();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();
    void showText();
    void scrollToEnd();

    Coursework &m_coursework;
    const Lesson *m_lesson;
    QComboBox *m_choice;
    MarkdownView *m_text;
    OutcomeBox *m_outcome;
    QPushButton *m_hint;
    QPushButton *m_check;
    std::function<void()> m_outcomeAction;
};

/// Its number and its title.
QString labelOf(const Lesson &lesson);
/// Whether it passed, and in how many cases.
QString headlineOf(const course::Judgement &judgement);

} // namespace wg::ui
