#include "ui/window/Exchange.h"

#include "core/exchange/Export.h"
#include "core/exchange/Import.h"
#include "ui/common/SaveDialog.h"
#include "ui/document/Document.h"
#include "ui/report/Html.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <QDir>
#include <QMenu>

namespace wg::ui {
namespace {

/// Tells the user how it went. `write` gives the paths that it wrote, or throws Error.
void writeExport(Workspace &workspace, const std::function<std::vector<std::string>()> &write)
{
    try {
        QStringList written;
        for (const std::string &path : write())
            written << QDir::toNativeSeparators(QString::fromStdString(path));
        workspace.notice().say(Severity::Note, Workspace::tr("Wrote %1").arg(written.join(", ")));
    } catch (const Error &error) {
        workspace.notice().say(Severity::Error, Workspace::tr("Could not export: %1").arg(error.what()));
    }
}

/// The subject's path without its extension.
QString exportStem(const Workspace &workspace)
{
    return QDir(workspace.folder()).filePath(QFileInfo(workspace.subject()->document().name()).completeBaseName());
}

} // namespace

void fillExamplesMenu(QMenu &menu, Workspace &workspace)
{
    menu.setToolTipsVisible(true);
    for (const QFileInfo &example : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name)) {
        // An example starts with a comment of its title, and then its description.
        QStringList comment =
            QString::fromUtf8(readTextFile(example.filePath()).text).section("\n\n", 0, 0).remove("// ").split('\n');
        QAction *action = menu.addAction(comment.takeFirst(), &workspace,
                                         [&workspace, example] { workspace.openTemplate(example.filePath()); });
        action->setToolTip(comment.join('\n'));
    }
}

void openScript(Workspace &workspace, const QString &path)
{
    const QFileInfo script(path);
    try {
        const std::string lab = exchange::importScript(readTextFile(path).text.toStdString());
        workspace.add(std::make_unique<Document>(script.completeBaseName() + ".cu", QByteArray::fromStdString(lab),
                                                 script.absolutePath()));
        workspace.notice().say(Severity::Note,
                               Workspace::tr("This is a new lab, made from the kernel in %1. The script was not run.")
                                   .arg(script.fileName()));
    } catch (const Error &error) {
        const int line = error.diagnostic().line;
        const QString place =
            line > 0 ? Workspace::tr("%1, line %2").arg(script.fileName()).arg(line) : script.fileName();
        workspace.notice().say(Severity::Error,
                               Workspace::tr("Could not make a lab of %1: %2").arg(place, error.what()));
    }
}

void exportSubject(Workspace &workspace, ExportKind kind)
{
    const Page &page = *workspace.subject();
    if (!page.isCompiled())
        return workspace.notice().say(Severity::Error,
                                      Workspace::tr("A lab can be exported once it compiles without errors."));
    const auto save = [&workspace, request = page.newRequest(), compilation = page.compilation()](const QString &path) {
        writeExport(workspace, [&] { return exchange::exportLab(request, compilation, path.toStdString()); });
    };
    const bool isScript = kind == ExportKind::Script;
    askWhereToSave(&workspace, Workspace::tr("Export"), exportStem(workspace) + (isScript ? "_pycuda" : "_program"),
                   {isScript ? Workspace::tr("Python scripts (*.py)") : Workspace::tr("CUDA sources (*.cu)")}, save);
}

void exportReport(Workspace &workspace)
{
    const Page &page = *workspace.subject();
    if (!page.hasFinishedRun())
        return workspace.notice().say(Severity::Note,
                                      Workspace::tr("A report is of a finished run. Press Run, and export it then."));
    const auto save = [&workspace, name = page.document().name(), source = page.request().source,
                       report = *page.report(), problems = page.runProblems()](const QString &path) {
        auto *pictures = new Pictures(report, &workspace);
        QObject::connect(pictures, &Pictures::drawn, &workspace, [=, &workspace](const std::vector<Picture> &drawn) {
            pictures->deleteLater();
            writeExport(workspace, [&] {
                exchange::saveFile(path.toStdString(), reportHtml(name, source, report, problems, drawn).toStdString());
                return std::vector{path.toStdString()};
            });
        });
    };
    askWhereToSave(&workspace, Workspace::tr("Export a report"), exportStem(workspace),
                   {Workspace::tr("Web pages (*.html)")}, save);
}

} // namespace wg::ui
