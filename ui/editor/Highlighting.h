#pragma once

namespace wg::ui {

class CodeView;

/// Turns on CUDA highlighting and folding, for the life of the view.
void highlightCuda(CodeView &view);
/// Gives the C++ lexer's styles the theme's colours.
void colorSyntax(CodeView &view);
/// Whether a position is in a comment or a string. Directives are comments too.
bool isInProse(const CodeView &view, long position);

} // namespace wg::ui
