#pragma once

namespace wg::ui {

class CodeView;

/// From now on, an undo that has to scroll goes back to what was in view when that edit was made.
void keepScrollOnUndo(CodeView &view);

} // namespace wg::ui
