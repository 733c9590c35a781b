#include "ui/launch/Edits.h"

#include "ui/document/Document.h"

#include <QStringList>

#include <algorithm>

namespace wg::ui {

EditCheck checkEdit(const Document &document, const lab::TextEdit &edit)
{
    const lab::Plan &before = document.plan();
    const lab::Plan after = lab::resolve(lab::parse(lab::applyEdit(before.lab->source, edit)),
                                         {.folder = document.folder().toStdString(), .readsFiles = false});
    EditCheck check{.isReadable = after.lab->diagnostics.size() <= before.lab->diagnostics.size()};
    for (const Diagnostic &diagnostic : check.isReadable ? after.diagnostics : after.lab->diagnostics) {
        if (diagnostic.severity == Severity::Error &&
            std::ranges::count(before.diagnostics, diagnostic.message, &Diagnostic::message) == 0) {
            check.problem = QString::fromStdString(diagnostic.message);
            break;
        }
    }
    return check;
}

QStringList textsOf(const std::vector<lab::Part> &parts)
{
    QStringList texts;
    for (const lab::Part &part : parts)
        texts << textOf(part);
    return texts;
}

std::string partText(const QString &text)
{
    return text.trimmed().replace('\n', ' ').replace('\r', ' ').toStdString();
}

} // namespace wg::ui
