#include "ui/window/MainWindow.h"

#include "core/exchange/Import.h"
#include "ui/common/Theme.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/editor/FindBar.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/window/Commands.h"
#include "ui/window/Exchange.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QTimer>

namespace wg::ui {
namespace {

constexpr int settingsVersion = 1;
constexpr int maxRecentFiles = 10;

/// The theme comes before the first widget, which would otherwise be styled twice.
QString withThemeApplied(const QString &settingsFile)
{
    Theme::instance().apply(
        Theme::Mode(std::clamp(QSettings(settingsFile, QSettings::IniFormat).value("theme").toInt(), 0, 2)));
    return settingsFile;
}

bool isDataFile(const QString &path)
{
    static const QStringList suffixes{"npy", "csv", "tsv",  "txt", "dat", "raw", "bin",
                                      "png", "jpg", "jpeg", "bmp", "pgm", "ppm"};
    const QFileInfo info(path);
    // Mail and course sites rename `lab.cu` to `lab.cu.txt`.
    return suffixes.contains(info.suffix(), Qt::CaseInsensitive) && !info.completeBaseName().endsWith(".cu");
}

} // namespace

MainWindow::MainWindow(const QString &storageFolder)
    : m_settings(withThemeApplied(storageFolder + "/settings.ini"), QSettings::IniFormat),
      m_workspace(storageFolder + "/recovery"), m_runner(m_workspace), m_docks(*this),
      m_panels(m_workspace, m_runner, m_docks, m_settings),
      m_learning(storageFolder + "/lessons", m_workspace, m_runner, m_docks, m_panels), m_verdict(new VerdictLine)
{
    setWindowIcon(QIcon(":/warpglass.svg"));
    setAcceptDrops(true);
    setCentralWidget(&m_workspace);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(-2, -3, 0, -2); // Cancels the spacing that QStatusBar puts round its widgets.
    statusBar()->addPermanentWidget(m_verdict, 1);

    const auto showVerdict = [this] { m_verdict->setVerdict(m_learning.verdict()); };
    connect(&m_runner, &Runner::verdictChanged, &m_learning, showVerdict);
    connect(&m_learning, &Learning::judgingChanged, this, showVerdict);
    connect(&m_workspace, &Workspace::currentChanged, this, &MainWindow::showCurrent);
    connect(&m_workspace, &Workspace::wanted, &m_enlarger, &Enlarger::showEditor);
    connect(&m_workspace, &Workspace::pageAdded, this, [this](Page *page) {
        connect(&page->editor(), &Editor::cursorPositionChanged, this, &MainWindow::showCurrent);
    });
    connect(&m_workspace, &Workspace::fileUsed, this, [this](const QString &path) {
        QStringList recent = QStringList{path} + recentFiles();
        recent.removeDuplicates();
        m_settings.setValue("recent", recent.mid(0, maxRecentFiles));
    });

    // A crash gives no chance to store these. The timer lets a change of several steps, such as start(), finish first.
    auto *storeSoon = new QTimer(this);
    storeSoon->setSingleShot(true);
    connect(storeSoon, &QTimer::timeout, this, &MainWindow::storeSettings);
    connect(&m_workspace, &Workspace::currentChanged, storeSoon, qOverload<>(&QTimer::start));
    connect(&Theme::instance(), &Theme::changed, storeSoon, qOverload<>(&QTimer::start));
    // These come in bursts, as during a drag.
    auto *storeWhenQuiet = new QTimer(this);
    storeWhenQuiet->setSingleShot(true);
    storeWhenQuiet->setInterval(500);
    connect(storeWhenQuiet, &QTimer::timeout, this, &MainWindow::storeSettings);
    connect(&m_docks, &Docks::layoutChanged, storeWhenQuiet, qOverload<>(&QTimer::start));
    connect(&m_workspace, &Workspace::lookChanged, storeWhenQuiet, qOverload<>(&QTimer::start));
    connect(m_panels.inspector, &InspectorPanel::viewOptionsChanged, storeWhenQuiet, qOverload<>(&QTimer::start));
    connect(&m_runner, &Runner::choicesChanged, storeWhenQuiet, qOverload<>(&QTimer::start));

    m_runner.setDeviceChoice(m_settings.value("device", "auto").toString().toStdString());
    m_runner.setRunsOnEdit(m_settings.value("runOnEdit").toBool());
    m_workspace.setZoom(m_settings.value("zoom").toInt());
    m_workspace.setWrapsLines(m_settings.value("wrapsLines", true).toBool());
    QVariantMap viewOptions = m_panels.inspector->viewOptions();
    for (auto &&[name, value] : viewOptions.asKeyValueRange())
        value = m_settings.value("buffers/" + name, value);
    m_panels.inspector->setViewOptions(viewOptions);
    new Commands(*this);

    if (!restoreGeometry(m_settings.value("geometry").toByteArray())) {
        const QSize comfortable(1500, 920);
        const QSize room = screen()->availableSize() - QSize(20, 50); // The frame's size is not known yet.
        resize(comfortable.boundedTo(room));
        if (size() != comfortable)
            setWindowState(Qt::WindowMaximized);
    }
    m_docks.resetLayout();
    restoreState(m_settings.value("layout").toByteArray(), Docks::layoutVersion);
    showCurrent();
}

void MainWindow::start(const QStringList &files)
{
    if (files.isEmpty())
        reopenLastFiles();
    m_workspace.openRecovered();
    open(files);
    if (!m_workspace.current())
        m_workspace.openTemplate(":/multiply.cu");
    m_guide.setWelcomeShown(files.isEmpty());
}

void MainWindow::open(const QStringList &files)
{
    // Data files come last, to go to the lab that they came with.
    QStringList ordered = files;
    std::stable_partition(ordered.begin(), ordered.end(), std::not_fn(isDataFile));
    for (const QString &path : std::as_const(ordered)) {
        if (exchange::isScript(path.toStdString())) {
            openScript(m_workspace, path);
        } else if (isDataFile(path)) {
            if (!m_workspace.subject())
                m_workspace.openTemplate(":/new.cu");
            m_panels.launch->addDataFile(QFileInfo(path).absoluteFilePath());
        } else {
            m_workspace.open(path);
        }
    }
}

QStringList MainWindow::recentFiles() const
{
    return m_settings.value("recent").toStringList();
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_workspace.confirmClosingAll())
        return event->ignore();
    m_runner.stop();
    storeSettings();
}

void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->key() != Qt::Key_Escape)
        return QMainWindow::keyPressEvent(event);
    m_enlarger.showEditor();
    m_workspace.notice().hide();
    m_workspace.findBar().dismiss();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    // A move would let the file manager delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    QStringList files;
    for (const QUrl &url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            files << url.toLocalFile();
    }
    open(files);
}

void MainWindow::reopenLastFiles()
{
    const QStringList paths = m_settings.value("openFiles").toStringList();
    const QStringList lines = m_settings.value("openLines").toStringList();
    for (qsizetype index = 0; index < paths.size(); ++index) {
        if (Page *page = QFileInfo::exists(paths[index]) ? m_workspace.open(paths[index]) : nullptr)
            page->editor().goTo(lines.value(index).toInt());
    }
    if (const QString current = m_settings.value("currentFile").toString(); QFileInfo::exists(current))
        m_workspace.open(current);
}

void MainWindow::storeSettings()
{
    // Setting even an equal value would have the file written again.
    const auto store = [this](const QString &key, const QVariant &value) {
        if (m_settings.value(key) != value)
            m_settings.setValue(key, value);
    };
    store("version", settingsVersion);
    store("geometry", saveGeometry());
    store("layout", m_enlarger.usualLayout().isEmpty() ? saveState(Docks::layoutVersion) : m_enlarger.usualLayout());
    store("theme", int(Theme::instance().mode()));
    store("zoom", m_workspace.zoom());
    store("wrapsLines", m_workspace.wrapsLines());
    store("device", QString::fromStdString(m_runner.deviceChoice()));
    store("runOnEdit", m_runner.runsOnEdit());
    for (const auto &[name, value] : m_panels.inspector->viewOptions().toStdMap())
        store("buffers/" + name, value);
    QStringList paths;
    QStringList lines;
    for (const Page *page : m_workspace.pages()) {
        paths << page->document().path();
        lines << QString::number(page->editor().currentLine());
    }
    store("openFiles", paths);
    store("openLines", lines);
    store("currentFile", m_workspace.current() ? m_workspace.current()->document().path() : QString());
    m_settings.sync();
}

void MainWindow::showCurrent()
{
    const Editor *editor = m_workspace.editor();
    setWindowTitle(editor ? tr("%1[*] – Warpglass").arg(editor->document().name()) : tr("Warpglass[*]"));
    setWindowModified(editor && editor->document().isModified());
    m_verdict->setAside(editor ? tr("Line %1, column %2")
                                     .arg(editor->currentLine())
                                     .arg(editor->send(Editor::SCI_GETCOLUMN, editor->caret()) + 1)
                               : QString());
}

} // namespace wg::ui
