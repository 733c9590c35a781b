#pragma once

#include <QStringList>

namespace wg::compile {

/// The environment variable that names the one NVRTC to use: its library, or a toolkit's folder.
constexpr const char *nvrtcVariable = "WARPGLASS_NVRTC";

/// The NVRTC libraries on this machine, best first.
QStringList nvrtcLibraries();
/// The library that NVRTC needs beside it, and does not always find by itself.
QString builtinsBeside(const QString &library);
/// The folders of NVIDIA's headers that belong to a library.
QStringList headersBeside(const QString &library);

} // namespace wg::compile
