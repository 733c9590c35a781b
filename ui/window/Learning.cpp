#include "ui/window/Learning.h"

#include "ui/charts/Outcome.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/lessons/LessonPanel.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {
namespace {

/// For one case. A lesson's solution needs a small part of a second.
constexpr double judgingSeconds = 20;

/// Brings the kernel into view, with the caret where the work is.
void goToTask(Page &page)
{
    const QByteArray text = QByteArray::fromStdString(std::string(page.document().text()));
    const auto lineAt = [&text](qsizetype offset) {
        return int(text.left(std::max<qsizetype>(0, offset)).count('\n'));
    };
    const int kernel = lineAt(text.indexOf("__global__"));
    Editor &editor = page.editor();
    const long overhang = lineAt(text.lastIndexOf('}')) + 4 - editor.send(Editor::SCI_LINESONSCREEN);
    editor.setFirstVisibleLine(std::clamp(int(overhang), 0, kernel));
    editor.goTo(std::max(kernel, lineAt(text.indexOf("TODO"))) + 1);
}

} // namespace

Learning::Learning(const QString &folder, Workspace &workspace, Runner &runner, Docks &docks, Panels &panels)
    : m_workspace(workspace), m_runner(runner), m_panels(panels), m_coursework(folder),
      m_panel(new LessonPanel(m_coursework))
{
    workspace.setHiddenFolder(folder);
    docks.addOnDemand(m_panel, "lesson", tr("Lesson"), Qt::LeftDockWidgetArea);
    connect(&workspace, &Workspace::subjectChanged, this, &Learning::followSubject);
    connect(&runner, &Runner::finished, this, &Learning::takeRun);
    connect(&runner, &Runner::aboutToRun, this, [this] {
        if (lessonOf(m_workspace.subject())) {
            saveQuietly(*m_workspace.subject());
            clearOutcome();
        }
    });
    connect(&m_coursework, &Coursework::failed, this, [this](const QString &path) {
        m_workspace.notice().say(
            Severity::Warning,
            tr("Your progress will be lost, because %1 cannot be written.").arg(QDir::toNativeSeparators(path)));
    });

    connect(m_panel, &LessonPanel::lessonChosen, this, &Learning::open);
    connect(m_panel, &LessonPanel::checkRequested, this, [this] {
        if (open(m_panel->lesson()))
            m_runner.run();
    });
    connect(m_panel, &LessonPanel::stopRequested, this, &Learning::stop);
    connect(m_panel, &LessonPanel::caseRequested, this, &Learning::runCase);
    connect(m_panel, &LessonPanel::restartRequested, this, &Learning::askToRestart);
    connect(m_panel, &LessonPanel::solutionRequested, this,
            [this] { goToTask(*m_workspace.openTemplate(m_panel->lesson().solutionPath())); });
}

Page *Learning::open(const Lesson &lesson)
{
    try {
        const QList<Page *> before = m_workspace.pages();
        Page *page = m_workspace.open(m_coursework.copyOf(lesson));
        if (!page)
            return nullptr;
        followSubject(); // It may have been in front already.
        if (before.contains(page))
            return page;
        goToTask(*page);
        for (Page *other : before) {
            if (!lessonOf(other))
                continue;
            saveQuietly(*other);
            if (!other->document().isModified())
                m_workspace.closePage(*other);
        }
        return page;
    } catch (const Error &error) {
        m_workspace.notice().say(Severity::Error,
                                 tr("Could not make your copy of the lesson in %1: %2")
                                     .arg(QDir::toNativeSeparators(m_coursework.folder()), error.what()));
        return nullptr;
    }
}

void Learning::stop()
{
    if (!isJudging())
        return;
    m_judge.reset();
    m_panel->clearOutcome();
    endJudging({Verdict::Tone::Idle, tr("Stopped before all sizes and seeds were tried")});
}

Verdict Learning::verdict() const
{
    Verdict own = m_runner.verdict();
    if (own.tone != Verdict::Tone::Good || !m_judged || m_judged != m_workspace.subject())
        return own;
    return {m_verdict.tone, tr("%1 · this run: %2").arg(m_verdict.text, own.text)};
}

const Lesson *Learning::lessonOf(const Page *page) const
{
    return page ? m_coursework.lessonAt(page->document().path()) : nullptr;
}

void Learning::followSubject()
{
    const Page *page = m_workspace.subject();
    if (const Lesson *lesson = lessonOf(page)) {
        if (lesson != &m_panel->lesson())
            clearOutcome();
        m_panel->setLesson(*lesson);
        m_coursework.setCurrent(*lesson);
        Docks::bringForward(m_panel);
        emit lessonShown();
    } else if (page && Docks::isInFront(m_panel) && !page->document().name().endsWith(".solution.cu")) {
        Docks::bringForward(m_panels.launch);
    }
}

void Learning::takeRun(Page *page)
{
    const Lesson *lesson = lessonOf(page);
    if (lesson != &m_panel->lesson())
        return;
    clearOutcome();
    const run::Status status = page->report()->status();
    if (isSound(status))
        judge(*lesson, *page);
    else if (status != run::Status::Stopped)
        m_panel->showFailedRun();
}

void Learning::judge(const Lesson &lesson, Page &page)
{
    // The CPU device gives every student the same verdict.
    const run::Request assignment{.source = lesson.source().toStdString(),
                                  .device = "cpu",
                                  .checks = run::Checks::All,
                                  .timeoutSeconds = judgingSeconds};
    const run::Request &attempt = page.request();
    const bool hasOwnDirectives = !lesson.hasDirectivesOf(lab::parse(attempt.source));
    m_judge = std::make_unique<course::Judge>(
        assignment, std::vector<course::Submission>{{lesson.name.toStdString(), attempt.path, attempt.source}});
    m_panel->showJudging();
    m_judged = &page;
    m_verdict = {Verdict::Tone::Busy, tr("Trying other sizes and seeds…")};
    emit judgingChanged();
    connect(m_judge.get(), &course::Judge::finished, this,
            [this, &lesson, hasOwnDirectives](const std::vector<course::Judgement> &judgements) {
                const course::Judgement &judgement = judgements.front();
                const bool isPassed = judgement.status() == run::Status::Pass;
                if (isPassed)
                    m_coursework.setPassed(lesson);
                if (lessonOf(m_workspace.subject()))
                    Docks::bringForward(m_panel);
                m_panel->showJudgement(judgement, hasOwnDirectives);
                endJudging({isPassed ? Verdict::Tone::Good : Verdict::Tone::Bad, headlineOf(judgement)});
            });
    connect(m_judge.get(), &course::Judge::failed, this, [this](const Diagnostic &problem) {
        m_panel->showJudgeFailure(QString::fromStdString(problem.message));
        endJudging({Verdict::Tone::Bad, tr("The lesson could not be checked")});
    });
}

void Learning::endJudging(const Verdict &verdict)
{
    if (m_judge)
        m_judge.release()->deleteLater(); // It is still sending its last signal.
    m_verdict = verdict;
    emit judgingChanged();
}

void Learning::clearOutcome()
{
    m_judge.reset();
    m_judged = nullptr;
    m_panel->clearOutcome();
    emit judgingChanged();
}

void Learning::runCase(const std::vector<lab::Setting> &settings)
{
    Page *page = open(m_panel->lesson());
    if (!page)
        return;
    try {
        Document &document = page->document();
        document.setText(QByteArray::fromStdString(lab::applySettings(std::string(document.text()), settings)));
        m_runner.run();
    } catch (const Error &error) {
        m_workspace.notice().say(Severity::Error,
                                 tr("Could not put these values into your copy: %1").arg(error.what()));
    }
}

void Learning::askToRestart()
{
    const Lesson &lesson = m_panel->lesson();
    m_workspace.notice().say(
        Severity::Warning,
        tr("Start “%1” over? What you have written will be kept in a file of its own.").arg(lesson.title),
        {{tr("Start &over"), [this, &lesson] { restart(lesson); }}, {tr("Cancel"), {}}});
}

void Learning::restart(const Lesson &lesson)
{
    Page *page = open(lesson);
    if (!page)
        return;
    try {
        const QByteArray text = QByteArray::fromStdString(std::string(page->document().text()));
        const QString kept = text == lesson.source() ? QString() : m_coursework.keepAttempt(lesson, text);
        page->document().setText(lesson.source());
        saveQuietly(*page);
        goToTask(*page);
        clearOutcome();
        m_coursework.setOpenHints(lesson, 0);
        if (!kept.isEmpty())
            m_workspace.notice().say(Severity::Note,
                                     tr("Your earlier work is in %1").arg(QDir::toNativeSeparators(kept)));
    } catch (const Error &error) {
        m_workspace.notice().say(Severity::Error,
                                 tr("Nothing has changed, because your work could not be kept: %1").arg(error.what()));
    }
}

void Learning::saveQuietly(Page &page)
{
    // A conflict with the file on disk is for the student to settle.
    page.document().checkDisk();
    if (page.document().isModified() && page.document().disk() != Document::Disk::Changed)
        m_workspace.save(page);
}

} // namespace wg::ui
