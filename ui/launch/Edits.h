#pragma once

#include "core/lab/Rewrite.h"

#include <QString>

namespace wg::ui {

class Document;

/// What would come of an edit to the directives.
struct EditCheck {
    bool isReadable = true; ///< If not, the directive would vanish from the panel: do not make the edit.
    QString problem;        ///< The first error that it would add.
};

EditCheck checkEdit(const Document &document, const lab::TextEdit &edit);

inline QString textOf(const lab::Part &part)
{
    return QString::fromStdString(part.text);
}

QStringList textsOf(const std::vector<lab::Part> &parts);
/// A field's text for a Part. A pasted line break must not end the directive and start a line of code.
std::string partText(const QString &text);

} // namespace wg::ui
