#include "ui/window/Programs.h"

#include "core/exchange/LaunchLab.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/output/OutputPane.h"
#include "ui/program/ProgramPanel.h"
#include "ui/window/Docks.h"
#include "ui/window/NoticeBar.h"
#include "ui/window/Page.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/window/Workspace.h"

#include <QFileDialog>

namespace wg::ui {

Programs::Programs(Workspace &workspace, Runner &runner, Panels &panels, Docks &docks)
    : QObject(&panels), panel(new ProgramPanel), m_workspace(workspace), m_runner(runner), m_panels(panels)
{
    docks.add(panel, "program", tr("Program"), Qt::BottomDockWidgetArea);
    connect(&workspace, &Workspace::subjectChanged, this, [this] {
        const Page *page = m_workspace.subject();
        panel->setSettings(page ? page->programSettings : run::ProgramRequest());
        showRun();
    });
    connect(panel, &ProgramPanel::settingsEdited, this, [this] {
        if (Page *page = m_workspace.subject())
            page->programSettings = panel->settings();
    });
    connect(panel, &ProgramPanel::stepChosen, this, [this](quint64 launches, const QString &file, int line) {
        m_panels.inspector->showAfterLaunches(launches);
        if (Page *page = m_workspace.subject())
            page->editor().setLinkedLine(file.isEmpty() ? line : 0);
    });
    connect(panel, &ProgramPanel::labRequested, this, &Programs::askForLab);
    connect(&runner, &Runner::reported, this, &Programs::showRun);
    connect(&runner.client(), &worker::Client::progressed, this, &Programs::showOutput);
    connect(&runner.client(), &worker::Client::snapshotReady, this, &Programs::writeLab);
}

void Programs::showRun()
{
    const Page *page = m_workspace.subject();
    const run::Report *report = page && page->report() ? &*page->report() : nullptr;
    panel->setRecording(report && report->program ? report->program->recording : nullptr);
    // A program that was stopped sent no report of what it had printed.
    if (report && report->program)
        m_panels.output->setOutput(report->output + report->program->errorOutput);
    else if (report && report->isStopped && !m_output.empty())
        m_panels.output->setOutput(m_output);
}

void Programs::showOutput(const run::Progress &progress)
{
    if (progress.stage == run::Progress::Stage::Compiling)
        m_output.clear();
    if (progress.output.empty() && progress.errorOutput.empty())
        return;
    if (m_output.empty())
        Docks::bringForward(m_panels.output);
    m_output += progress.output + progress.errorOutput;
    m_panels.output->setOutput(m_output);
}

void Programs::askForLab(quint64 launch)
{
    const QPointer<Page> page = m_workspace.subject();
    const QString suggestion = QDir(page->document().folder()).filePath(QString("launch_%1.cu").arg(launch + 1));
    m_labPath = QFileDialog::getSaveFileName(panel, tr("Save the Launch as a Lab"), suggestion, tr("Labs (*.cu)"));
    if (m_labPath.isEmpty() || !page)
        return;
    m_labSource = page;
    m_labLaunch = launch;
    m_runner.client().snapshot(page->request(), launch + 1);
}

void Programs::writeLab(quint64 launches, const run::Report &snapshot)
{
    if (launches != m_labLaunch + 1 || !m_labSource || !m_labSource->report() || !m_labSource->report()->program)
        return;
    try {
        exchange::writeLaunchAsLab(m_labPath.toStdString(), m_labLaunch, *std::exchange(m_labSource, nullptr)->report(),
                                   snapshot);
        m_workspace.open(m_labPath);
    } catch (const Error &error) {
        m_workspace.notice().say(Severity::Error, QString::fromStdString(error.what()));
    }
}

} // namespace wg::ui
