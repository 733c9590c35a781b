#pragma once

namespace wg::ui {

class CodeView;

/// Indents the caret's line after a line break or a brace has been typed.
void indentAfter(CodeView &view, int typed);
/// Comments out the selected lines or, if they all are comments, restores them. It is one step to undo.
void toggleComment(CodeView &view);

} // namespace wg::ui
