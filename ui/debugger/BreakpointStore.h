#pragma once

class QSettings;

namespace wg::ui {

class Editor;

/// Gives an editor's overlay the breakpoints that its file last had, and stores them from then on. Each finds its line
/// again by that line's text, in case the file has changed meanwhile. The settings outlive the editor.
void keepBreakpoints(Editor &editor, QSettings &settings);

} // namespace wg::ui
