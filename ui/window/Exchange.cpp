#include "ui/window/Exchange.h"

#include "core/exchange/Export.h"
#include "core/exchange/Import.h"
#include "ui/common/SaveDialog.h"
#include "ui/document/Document.h"
#include "ui/report/Html.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <QFileDialog>
#include <QMenu>

namespace wg::ui {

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
    const bool isScript = kind == ExportKind::Script;
    const QString name =
        QFileInfo(page.document().name()).completeBaseName() + (isScript ? "_pycuda.py" : "_program.cu");
    QFileDialog dialog(&workspace, Workspace::tr("Export"), QDir(workspace.folder()).filePath(name),
                       isScript ? Workspace::tr("Python scripts (*.py)") : Workspace::tr("CUDA sources (*.cu)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(isScript ? "py" : "cu");
    if (dialog.exec() != QDialog::Accepted)
        return;
    if (!page.isCompiled())
        return workspace.notice().say(Severity::Error,
                                      Workspace::tr("A lab can be exported once it compiles without errors."));
    try {
        QStringList written;
        for (const std::string &path :
             exchange::exportLab(page.newRequest(), page.compilation(), dialog.selectedFiles().front().toStdString()))
            written << QDir::toNativeSeparators(QString::fromStdString(path));
        workspace.notice().say(Severity::Note, Workspace::tr("Wrote %1").arg(written.join(", ")));
    } catch (const Error &error) {
        workspace.notice().say(Severity::Error, Workspace::tr("Could not export: %1").arg(error.what()));
    }
}

void exportReport(Workspace &workspace)
{
    const Page &page = *workspace.subject();
    if (!page.hasFinishedRun())
        return workspace.notice().say(Severity::Note,
                                      Workspace::tr("A report is of a finished run. Press Run, and export it then."));
    const QString name = page.document().name();
    const auto save = [&workspace, name, source = page.request().source, report = *page.report(),
                       problems = page.runProblems()](const QString &path) {
        auto *pictures = new Pictures(report, &workspace);
        QObject::connect(pictures, &Pictures::drawn, &workspace, [=, &workspace](const std::vector<Picture> &drawn) {
            pictures->deleteLater();
            try {
                exchange::saveFile(path.toStdString(), reportHtml(name, source, report, problems, drawn).toStdString());
                workspace.notice().say(Severity::Note, Workspace::tr("Wrote %1").arg(QDir::toNativeSeparators(path)));
            } catch (const Error &error) {
                workspace.notice().say(Severity::Error, Workspace::tr("Could not export: %1").arg(error.what()));
            }
        });
    };
    askWhereToSave(&workspace, Workspace::tr("Export a report"),
                   QDir(workspace.folder()).filePath(QFileInfo(name).completeBaseName()),
                   {Workspace::tr("Web pages (*.html)")}, save);
}

} // namespace wg::ui
