#pragma once

#include "ui/editor/CodeView.h"

namespace wg::ui {

struct LineNote {
    QString message; ///< As in ui/common/Message.h.
    CodeView::Style style = CodeView::NoteStyle;
    int maxRows = 1;
    QString footer; ///< A further row, if it is not empty.
};

/// Puts a note under the line, wrapped to the room that there is.
void showNote(CodeView &view, long line, const LineNote &note);

} // namespace wg::ui
