#include "ui/workspace/Page.h"

#include "core/buffer/CellName.h"
#include "core/run/SourceKind.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/workspace/NoticeBar.h"

#include <QDir>
#include <QUuid>
#include <QVBoxLayout>

#include <algorithm>

namespace wg::ui {
namespace {

Problem mismatchOf(const run::Buffer &buffer)
{
    const QString name = QString::fromStdString(buffer.name);
    const uint64_t first = buffer.diff->firstIndex.value_or(0);
    const auto valueIn = [&](const run::Values &values) {
        return QString::fromStdString(buffer.view(values).format(first));
    };
    const QString cell = QString::fromStdString(buffer::cellName(buffer.name, buffer.layout.shape, first));
    const bool isUnwritten =
        !buffer.before && buffer.layout.type.bytes >= 4 && buffer.view(buffer.device).isPoison(first);
    const QString count = Page::tr("%1 differs from the host in %L2 of %L3 elements.")
                              .arg(name)
                              .arg(buffer.diff->mismatches)
                              .arg(buffer.diff->elements);
    const QString example = isUnwritten ? Page::tr("The first is %1, which was never written.").arg(cell)
                                        : Page::tr("The first is %1: %2 on the device, %3 on the host.")
                                              .arg(cell, valueIn(buffer.device), valueIn(buffer.host));
    Problem problem{.message = count + ' ' + example, .buffer = name, .element = first};
    if (buffer.pattern)
        problem.notes << QString::fromStdString(buffer.pattern->message);
    return problem;
}

} // namespace

Page::Page(std::unique_ptr<Document> document, QWidget *parent)
    : QWidget(parent), m_document(std::move(document)), m_editor(new Editor(*m_document)), m_diskNotice(new NoticeBar),
      m_id(QUuid::createUuid().toString())
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_diskNotice);
    layout->addWidget(m_editor, 1);
    setFocusProxy(m_editor);
    connect(m_document.get(), &Document::stateChanged, this, &Page::showDiskState);
    connect(m_document.get(), &Document::linesMoved, this,
            [this](int line, int distance) { m_movesSinceRun.emplace_back(line, distance); });
    connect(&m_inputs, &WatchedFiles::changed, this, &Page::noteEditOfInput);
    showDiskState();
}

Page::~Page()
{
    delete m_editor; // Before its document.
}

void Page::setCompilation(const run::Compilation &compilation)
{
    m_compiledRevision = m_document->revision();
    if (hasErrors(compilation.diagnostics) && compilation.ptx.empty()) {
        m_compilation.diagnostics = compilation.diagnostics;
        for (const std::string &header : compilation.headers) {
            if (std::ranges::count(m_compilation.headers, header) == 0)
                m_compilation.headers.push_back(header);
        }
    } else {
        m_compilation = compilation;
    }
    watchInputs(m_compilation);
    emit problemsChanged();
    emit compilationChanged();
}

bool Page::isCompiled() const
{
    return m_compiledRevision == m_document->revision() && !hasErrors(m_compilation.diagnostics);
}

run::Request Page::newRequest() const
{
    const QString &folder = m_document->folder();
    run::ProgramRequest program = programSettings;
    for (std::string &source : program.moreSources)
        source = absolutePath(QString::fromStdString(source)).toStdString();
    return {.source = std::string(m_document->text()),
            .path = folder.isEmpty() ? "" : QDir(folder).filePath(m_document->name()).toStdString(),
            .program = std::move(program)};
}

bool Page::isProgram() const
{
    try {
        return run::isProgram(newRequest());
    } catch (const Error &) {
        return false;
    }
}

bool Page::includes(const QString &path) const
{
    return !path.isEmpty() && std::ranges::any_of(m_compilation.headers, [&](const std::string &header) {
        return QFileInfo(absolutePath(QString::fromStdString(header))) == QFileInfo(path);
    });
}

bool Page::isEditedSinceRun() const
{
    return m_isInputEdited || m_request.source != m_document->text();
}

void Page::noteEditOfInput()
{
    m_isInputEdited = true;
    emit inputEdited();
}

bool Page::hasFinishedRun() const
{
    return m_report && !m_awaitsReport && m_report->checks != run::CheckState::Running;
}

void Page::startRun(run::Request request)
{
    m_request = std::move(request);
    m_awaitsReport = true;
    m_isInputEdited = false;
    m_inputs.clear();
    watchInputs(m_compilation);
    m_movesSinceRun.clear();
    transcript.clear();
    setRunProblems({});
}

void Page::setReport(const run::Report &report)
{
    m_report = report;
    m_awaitsReport = false;
    watchInputs(report.compilation);
    m_request.program.recording = report.program ? report.program->recording : nullptr;
    Problems problems;
    for (const Diagnostic &diagnostic : report.compilation.diagnostics)
        problems.push_back(Problem::of(diagnostic));
    for (const Finding &finding : report.findings)
        problems.push_back(Problem::of(finding));
    for (const run::Buffer &buffer : report.buffers) {
        if (buffer.diff && buffer.diff->mismatches > 0)
            problems.push_back(mismatchOf(buffer));
    }
    setRunProblems(std::move(problems));
}

void Page::setFindings(const std::vector<Finding> &findings)
{
    Problems problems;
    for (const Finding &finding : findings)
        problems.push_back(Problem::of(finding));
    setRunProblems(std::move(problems));
}

Problems Page::problems() const
{
    Problems all;
    for (const Diagnostic &diagnostic : m_compilation.diagnostics)
        all.push_back(Problem::of(diagnostic));
    const bool isStale = isEditedSinceRun();
    for (Problem problem : m_runProblems) {
        problem.isStale = isStale;
        // After an edit the next compile speaks for the diagnostics. Findings stay, so that each can be mended in turn.
        const bool isDiagnostic = !problem.finding && problem.buffer.isEmpty();
        if (isDiagnostic && (problem.isStale || std::ranges::count(all, problem) > 0))
            continue;
        if (isStale) {
            for (const auto &[line, distance] : m_movesSinceRun)
                problem.moveLines(line, distance);
        }
        all.push_back(problem);
    }
    for (Problem &problem : all)
        problem.file = absolutePath(problem.file);
    std::ranges::stable_sort(all, std::greater(),
                             [](const Problem &problem) { return std::pair(!problem.isStale, problem.severity); });
    return all;
}

void Page::showDiskState()
{
    Document *document = m_document.get();
    const NoticeBar::Answer keep{tr("&Keep mine"), [document] { document->keepEdits(); }};
    const NoticeBar::Answer reload{
        tr("Re&load"), [this, keep] {
            try {
                m_document->reload();
            } catch (const Error &error) {
                m_diskNotice->say(Severity::Error, tr("Could not reload %1: %2").arg(m_document->name(), error.what()),
                                  {keep});
            }
        }};
    switch (document->disk()) {
    case Document::Disk::Same: return m_diskNotice->hide();
    case Document::Disk::Changed:
        return m_diskNotice->say(Severity::Warning,
                                 tr("%1 has changed on disk, and differs from the text here.").arg(document->name()),
                                 {reload, keep});
    case Document::Disk::Missing:
        return m_diskNotice->say(Severity::Warning,
                                 tr("%1 is no longer on disk. Saving brings it back.").arg(document->name()));
    }
}

void Page::watchInputs(const run::Compilation &compilation)
{
    const auto watch = [this](const std::string &path) { m_inputs.add(absolutePath(QString::fromStdString(path))); };
    std::ranges::for_each(compilation.headers, watch);
    std::ranges::for_each(m_document->plan().buffers, watch, &lab::Buffer::path);
    std::ranges::for_each(m_document->plan().expectations, watch, &lab::Expectation::path);
}

void Page::setRunProblems(Problems problems)
{
    m_runProblems = std::move(problems);
    emit problemsChanged();
}

QString Page::absolutePath(const QString &path) const
{
    return path.isEmpty() ? path : QDir::cleanPath(QDir(m_document->folder()).absoluteFilePath(path));
}

} // namespace wg::ui
