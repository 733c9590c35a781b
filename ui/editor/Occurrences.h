#pragma once

namespace wg::ui {

class CodeView;

/// From now on, whenever the caret rests on a name, its other uses are shaded.
void markOccurrences(CodeView &view);

} // namespace wg::ui
