#include "ui/window/Programs.h"

#include "core/exchange/LaunchLab.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/output/OutputPane.h"
#include "ui/program/ProgramPanel.h"
#include "ui/program/ProgramStore.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <QFileDialog>
#include <QSettings>

namespace wg::ui {

Programs::Programs(Workspace &workspace, Runner &runner, Panels &panels, Docks &docks, QSettings &store)
    : QObject(&panels), m_panel(panels.program), m_workspace(workspace), m_runner(runner), m_panels(panels),
      m_store(store)
{
    docks.add(m_panel, "program", tr("Program"), Qt::BottomDockWidgetArea);
    connectSettings();
    connectOutput();
    connect(&workspace, &Workspace::subjectChanged, this, &Programs::showRun);
    connect(m_panel, &ProgramPanel::stepChosen, this, [this](quint64 launches, const QString &file, int line) {
        m_panels.inspector->showAfterLaunches(launches);
        if (Page *page = m_workspace.subject())
            page->editor().setLinkedLine(file.isEmpty() ? line : 0);
    });
    connect(m_panel, &ProgramPanel::labRequested, this, &Programs::askForLab);
    connect(&runner, &Runner::reported, this, &Programs::showRun);
    connect(&runner.client(), &worker::Client::snapshotReady, this, &Programs::writeLab);
    // This displaces the snapshot that a lab was waiting for.
    connect(panels.inspector, &InspectorPanel::snapshotRequested, this, [this] { m_labSource = nullptr; });
}

void Programs::connectSettings()
{
    connect(&m_workspace, &Workspace::pageAdded, this, [this](Page *page) {
        page->programSettings = loadProgramSettings(m_store, page->document().path());
        // They go with the text when it is saved under another name.
        connect(&page->document(), &Document::stateChanged, this,
                [this, page, path = page->document().path()]() mutable {
                    if (std::exchange(path, page->document().path()) != page->document().path())
                        keep(*page, page->programSettings);
                });
    });
    connect(&m_workspace, &Workspace::subjectChanged, this, [this] {
        const Page *page = m_workspace.subject();
        m_panel->setSettings(page ? page->programSettings : run::ProgramRequest());
    });
    connect(m_panel, &ProgramPanel::settingsEdited, this, [this] {
        if (Page *page = m_workspace.subject())
            keep(*page, m_panel->settings());
    });
    connect(m_panel, &ProgramPanel::sourcesRequested, this, &Programs::addSources);
}

void Programs::keep(Page &page, const run::ProgramRequest &settings)
{
    page.programSettings = settings;
    storeProgramSettings(m_store, page.document().path(), settings);
}

void Programs::addSources()
{
    const QStringList paths = QFileDialog::getOpenFileNames(m_panel, tr("Add Source Files"), m_workspace.folder(),
                                                            tr("Sources (*.cu *.cpp *.cc *.cxx *.c)"));
    Page *page = m_workspace.subject();
    if (!page)
        return;
    run::ProgramRequest settings = page->programSettings;
    const QString &folder = page->document().folder();
    for (const QString &path : paths) {
        const std::string source = (folder.isEmpty() ? path : QDir(folder).relativeFilePath(path)).toStdString();
        if (path != page->document().path() && std::ranges::count(settings.moreSources, source) == 0)
            settings.moreSources.push_back(source);
    }
    keep(*page, settings);
    m_panel->setSettings(settings);
}

void Programs::connectOutput()
{
    worker::Client &client = m_runner.client();
    connect(&client, &worker::Client::progressed, this, &Programs::takeProgress);
    for (const auto ended : {&worker::Client::resultsReady, &worker::Client::finished})
        connect(&client, ended, this, [this] { m_panels.output->setTakesInput(false); });
    connect(m_panels.output, &OutputPane::inputEntered, this, [this](const std::string &text) {
        addOutput(text);
        m_runner.client().sendInput(text);
    });
}

void Programs::showRun()
{
    const Page *page = m_workspace.subject();
    const run::Report *report = page && page->report() ? &*page->report() : nullptr;
    m_panel->setRecording(report && report->program ? report->program->recording : nullptr);
    // A run that is going or was stopped has no report of what it printed, and no report holds what was typed.
    if (page && !page->transcript.empty())
        m_panels.output->setOutput(page->transcript);
    else if (report)
        m_panels.output->setOutput(report->output + (report->program ? report->program->errorOutput : ""));
    else
        m_panels.output->setOutput({});
}

void Programs::takeProgress(const run::Progress &progress)
{
    if (progress.stage == run::Progress::Stage::Compiling)
        m_panels.output->setTakesInput(false);
    Page *page = m_runner.running();
    if (!page || (!progress.wantsInput && progress.output.empty() && progress.errorOutput.empty()))
        return;
    // An answer must not be typed under another file's output.
    if (progress.wantsInput && page != m_workspace.subject())
        m_workspace.setCurrent(page);
    if (page == m_workspace.subject() && (page->transcript.empty() || progress.wantsInput))
        Docks::bringForward(m_panels.output);
    addOutput(progress.output + progress.errorOutput);
    if (progress.wantsInput)
        m_panels.output->setTakesInput(true);
}

void Programs::addOutput(const std::string &text)
{
    Page *page = m_runner.running();
    if (!page)
        return;
    page->transcript += text;
    if (page == m_workspace.subject())
        m_panels.output->setOutput(page->transcript);
}

/// Beside the program if that can be, and never where it or its data would replace a file.
QString Programs::newLabPath(const Page &page, quint64 launch) const
{
    QDir folder(page.document().folder());
    if (page.document().path().isEmpty() || !QFileInfo(folder.path()).isWritable()) {
        folder = QFileInfo(m_store.fileName()).dir().filePath("labs");
        folder.mkpath(".");
    }
    const QStringList files = folder.entryList();
    const QString first = QFileInfo(page.document().name()).completeBaseName() + "_launch" + QString::number(launch);
    QString stem = first;
    const auto isInTheWay = [&](const QString &file) { return file.startsWith(stem + '.', Qt::CaseInsensitive); };
    for (int number = 2; std::ranges::any_of(files, isInTheWay); ++number)
        stem = first + '_' + QString::number(number);
    return folder.filePath(stem + ".cu");
}

void Programs::askForLab(quint64 launch)
{
    Page *page = m_workspace.subject();
    m_labSource = page;
    m_labLaunch = launch;
    m_runner.client().snapshot(page->request(), launch + 1);
}

void Programs::writeLab(quint64 launches, const run::Report &snapshot)
{
    if (launches != m_labLaunch + 1 || !m_labSource || !m_labSource->report() || !m_labSource->report()->program)
        return;
    const Page &page = *std::exchange(m_labSource, nullptr);
    const QString path = newLabPath(page, m_labLaunch);
    m_labWriting.onFailure = [this](const QString &problem) { m_workspace.notice().say(Severity::Error, problem); };
    m_labWriting.start(
        [path, launch = m_labLaunch, report = *page.report(), snapshot](const std::stop_token &) {
            exchange::writeLaunchAsLab(path.toStdString(), launch, report, snapshot);
            return launch;
        },
        [this, path](quint64 launch) {
            if (m_workspace.open(path))
                m_workspace.notice().say(Severity::Note,
                                         tr("Launch %1 is saved as the lab %2, with its buffers beside it.")
                                             .arg(QString::number(launch), QDir::toNativeSeparators(path)));
        });
}

} // namespace wg::ui
