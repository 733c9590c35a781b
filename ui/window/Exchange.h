#pragma once

class QMenu;
class QString;

namespace wg::ui {

class Workspace;

// The ways that labs come into the window and leave it, other than as their own files.

/// Each entry opens an unsaved copy.
void fillExamplesMenu(QMenu &menu, Workspace &workspace);
/// Opens the kernel of a PyCUDA or CuPy script as a new lab, which can never be saved over the script by accident.
void openScript(Workspace &workspace, const QString &path);

enum class ExportKind { Program, Script };

/// Asks where to, and writes the workspace's subject there.
void exportSubject(Workspace &workspace, ExportKind kind);
/// Likewise for the subject's last run, as one HTML page.
void exportReport(Workspace &workspace);

} // namespace wg::ui
