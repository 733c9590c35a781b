#include "ui/lessons/LessonPanel.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/lessons/Coursework.h"
#include "ui/lessons/OutcomeBox.h"
#include "ui/manual/MarkdownView.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QToolButton>
#include <QWheelEvent>

namespace wg::ui {
namespace {

using Tone = OutcomeBox::Tone;

/// A turn of the wheel would open one lesson after another.
class LessonChoice : public QComboBox
{
protected:
    void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

QString nameOf(Lesson::Kind kind)
{
    return kind == Lesson::Kind::Write   ? LessonPanel::tr("Write it")
           : kind == Lesson::Kind::Debug ? LessonPanel::tr("Find the bug")
                                         : LessonPanel::tr("Fit the budget");
}

QString textOf(const std::vector<lab::Setting> &settings)
{
    QStringList parts;
    for (const lab::Setting &setting : settings)
        parts << QString::fromStdString(setting.name + "\u00a0=\u00a0" + setting.value);
    return parts.join(", ");
}

} // namespace

LessonPanel::LessonPanel(Coursework &coursework, QWidget *parent)
    : QWidget(parent), m_coursework(coursework), m_lesson(&coursework.lessonToContinue()), m_choice(new LessonChoice),
      m_text(new MarkdownView), m_outcome(new OutcomeBox), m_hint(new QPushButton),
      m_check(new QPushButton(icon("check", &Colors::good), tr("Check")))
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    m_choice->setAccessibleName(tr("Lessons"));
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choice->setMaxVisibleItems(int(lessons().size()));
    m_choice->view()->setIconSize(m_choice->iconSize());
    for (const Lesson &lesson : lessons())
        m_choice->addItem(labelOf(lesson));
    m_text->setAccessibleName(tr("Task"));
    m_check->setToolTip(tr("Runs your kernel, and then tries it on other sizes and seeds. Run (F5) does the same."));
    m_outcome->hide();
    // After a click the keys stay with the editor. A typed space would press the button again, and open every hint.
    for (QPushButton *button : QList{m_hint, m_check} + m_outcome->findChildren<QPushButton *>())
        button->setFocusPolicy(Qt::TabFocus);

    QToolButton *more = iconButton("more", tr("More for this lesson"));
    auto *menu = new QMenu(more);
    menu->addAction(tr("Open a &solution"), this, &LessonPanel::solutionRequested);
    menu->addAction(tr("Start &over…"), this, &LessonPanel::restartRequested);
    more->setMenu(menu);
    more->setPopupMode(QToolButton::InstantPopup);

    auto *top = new QHBoxLayout;
    top->addWidget(m_choice, 1);
    top->addWidget(more);
    auto *buttons = new QHBoxLayout;
    buttons->addWidget(m_hint, 1);
    buttons->addWidget(m_check, 1);
    top->setContentsMargins(10, 8, 6, 4);
    buttons->setContentsMargins(10, 8, 10, 8);
    top->setSpacing(4);
    buttons->setSpacing(6);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_outcome);
    layout->addLayout(buttons);

    connect(&coursework, &Coursework::changed, this, &LessonPanel::refresh);
    connect(m_choice, &QComboBox::activated, this, [this](int index) {
        emit lessonChosen(lessons()[index]);
        m_choice->setCurrentIndex(m_lesson->number - 1); // It may not have opened.
    });
    connect(m_check, &QPushButton::clicked, this, &LessonPanel::checkRequested);
    connect(m_outcome, &OutcomeBox::clicked, this, [this] { std::invoke(std::function(m_outcomeAction)); });
    connect(m_hint, &QPushButton::clicked, this, [this] {
        const int open = m_coursework.openHints(*m_lesson);
        if (open == m_lesson->hints.size())
            return emit solutionRequested();
        m_coursework.setOpenHints(*m_lesson, open + 1);
        scrollToEnd();
    });
}

void LessonPanel::setLesson(const Lesson &lesson)
{
    if (std::exchange(m_lesson, &lesson) == &lesson)
        return;
    clearOutcome();
    m_text->verticalScrollBar()->setValue(0);
    refresh();
}

void LessonPanel::clearOutcome()
{
    m_outcome->hide();
}

void LessonPanel::showFailedRun()
{
    m_outcome->say(Tone::Bad, tr("Not yet"), tr("The Problems panel says what went wrong."));
}

void LessonPanel::showJudging()
{
    m_outcome->say(Tone::Neutral, tr("Trying other sizes and seeds…"), {}, tr("Stop checking"));
    m_outcomeAction = [this] { emit stopRequested(); };
}

void LessonPanel::showJudgement(const course::Judgement &judgement, bool hasOwnDirectives)
{
    const course::CaseResult *failure = judgement.firstFailure();
    if (!failure) {
        const Lesson *next = m_lesson->number < lessons().size() ? &lessons()[m_lesson->number] : nullptr;
        m_outcome->say(Tone::Good, headlineOf(judgement),
                       tr("Lessons passed: %1 of %2").arg(m_coursework.passedCount()).arg(lessons().size()),
                       next ? tr("&Next lesson") : QString());
        m_outcomeAction = [this, next] { emit lessonChosen(*next); };
        return scrollToEnd();
    }
    const std::vector<lab::Setting> settings = m_lesson->cases().at(failure - judgement.cases.data());
    const QString problem = QString::fromStdString(failure->problem);
    QStringList lines{tr("It fails with %1.").arg(textOf(settings))};
    // Otherwise a run with these values shows the problem, and with more room.
    if (hasOwnDirectives || failure->status == run::Status::Error)
        lines << (failure->line > 0 ? tr("Line %1: %2").arg(failure->line).arg(problem) : problem);
    if (hasOwnDirectives)
        lines << tr("You have changed the //@ lines. The lesson is judged by its own.");
    m_outcome->say(Tone::Bad, headlineOf(judgement), lines.join('\n'), tr("Run with these values"));
    m_outcomeAction = [this, settings] { emit caseRequested(settings); };
}

void LessonPanel::showJudgeFailure(const QString &reason)
{
    m_outcome->say(Tone::Bad, tr("It could not be checked"), reason);
}

void LessonPanel::showEvent(QShowEvent * /*event*/)
{
    refresh();
}

void LessonPanel::refresh()
{
    if (!isVisible())
        return;
    for (const Lesson &lesson : lessons()) {
        const bool isPassed = m_coursework.isPassed(lesson);
        const char *kindIcon = lesson.kind == Lesson::Kind::Write   ? "edit"
                               : lesson.kind == Lesson::Kind::Debug ? "bug"
                                                                    : "bolt";
        const int row = lesson.number - 1;
        m_choice->setItemIcon(row, isPassed ? icon("ok", &Colors::good) : icon(kindIcon, &Colors::mutedText));
        m_choice->setItemData(row, isPassed ? tr("Passed") : nameOf(lesson.kind), Qt::ToolTipRole);
    }
    m_choice->setCurrentIndex(m_lesson->number - 1);
    m_choice->view()->setMinimumWidth(m_choice->view()->sizeHintForColumn(0) + 24);
    const int open = m_coursework.openHints(*m_lesson);
    m_hint->setText(open < m_lesson->hints.size() ? tr("Hint %1 of %2").arg(open + 1).arg(m_lesson->hints.size())
                                                  : tr("Open a solution"));
    showText();
}

void LessonPanel::showText()
{
    QStringList parts{"### " + nameOf(m_lesson->kind), m_lesson->brief};
    for (int hint = 0; hint < m_coursework.openHints(*m_lesson); ++hint)
        parts << "### " + tr("Hint %1").arg(hint + 1) << m_lesson->hints[hint];
    if (m_coursework.isPassed(*m_lesson))
        parts << "### " + tr("Worth knowing") << m_lesson->afterwards;
    const int position = m_text->verticalScrollBar()->value();
    m_text->showMarkdown(parts.join("\n\n"));
    m_text->verticalScrollBar()->setValue(position);
}

void LessonPanel::scrollToEnd()
{
    layout()->activate();
    m_text->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
}

QString labelOf(const Lesson &lesson)
{
    return LessonPanel::tr("%1. %2").arg(lesson.number).arg(lesson.title);
}

QString headlineOf(const course::Judgement &judgement)
{
    return judgement.firstFailure() ? LessonPanel::tr("Not yet: %1 of %2 cases pass")
                                          .arg(judgement.passedCount())
                                          .arg(judgement.cases.size())
                                    : LessonPanel::tr("Passed, in all %1 cases").arg(judgement.cases.size());
}

} // namespace wg::ui
