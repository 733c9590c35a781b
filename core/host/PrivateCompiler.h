#pragma once

#include <QStringList>

namespace wg::host {

/// The compiler that the Windows packages carry: Zig's Clang and LLD, with MinGW's headers and ready-built libraries.
/// Zig's own `zig c++` is not used, since it spends minutes building a C++ library when it first runs.
/// Empty if this installation has none.
QString privateCompiler();

/// Its arguments for the work that g++ does with these.
QStringList privateCompilerArguments(const QStringList &arguments);

/// What it printed, in the form that g++ and GNU ld would have.
QString privateCompilerLog(QString log);

} // namespace wg::host
