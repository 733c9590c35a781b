#include "core/compile/NvrtcLocations.h"

#include <QCoreApplication>
#include <QDir>

namespace wg::compile {
namespace {

QStringList filesMatching(const QDir &folder, const QStringList &patterns)
{
    QStringList paths;
    for (const QString &name : folder.entryList(patterns, QDir::Files, QDir::Name | QDir::Reversed)) {
        if (!name.contains(".alt."))
            paths += folder.absoluteFilePath(name);
    }
    return paths;
}

QStringList librariesUnder(const QString &root)
{
    if (root.isEmpty() || QFileInfo(root).isFile())
        return root.isEmpty() ? QStringList() : QStringList(root);
    for (const char *folder : {"lib64", "lib", "bin/x64", "bin", "lib/x86_64-linux-gnu", "."}) {
        QStringList found = filesMatching(QDir(root + '/' + folder), {"libnvrtc.so.??", "nvrtc64_*.dll"});
        if (!found.isEmpty())
            return found;
    }
    return {};
}

} // namespace

QStringList nvrtcLibraries()
{
    if (!qEnvironmentVariableIsEmpty(nvrtcVariable))
        return librariesUnder(qEnvironmentVariable(nvrtcVariable));
    QStringList libraries;
    if (QCoreApplication::instance()) {
        const QString program = QCoreApplication::applicationDirPath();
        libraries = librariesUnder(program + "/nvrtc") + librariesUnder(program + "/../lib/warpglass/nvrtc");
    }
    for (const QString &root : {QString(WARPGLASS_NVRTC_ROOT), qEnvironmentVariable("CUDA_PATH"),
                                qEnvironmentVariable("CUDA_HOME"), QString("/usr/local/cuda"), QString("/opt/cuda")})
        libraries += librariesUnder(root);
    libraries.removeDuplicates();
    return libraries;
}

QString builtinsBeside(const QString &library)
{
    return filesMatching(QFileInfo(library).dir(), {"libnvrtc-builtins.so.*", "nvrtc-builtins64_*.dll"}).value(0);
}

QStringList headersBeside(const QString &library)
{
    for (const char *relative : {"../include", "../../include", "include"}) {
        const QDir folder(QFileInfo(library).dir().filePath(relative));
        if (!folder.exists("cuda_fp16.h"))
            continue;
        QStringList folders(folder.canonicalPath());
        if (folder.exists("cccl"))
            folders += folders[0] + "/cccl";
        return folders;
    }
    return {};
}

} // namespace wg::compile
