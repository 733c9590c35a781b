#pragma once

#include <QCoreApplication>
#include <QDir>
#include <QFile>
#include <QMap>

#ifdef Q_OS_WIN
#include <windows.h>

#include <tlhelp32.h>
#endif

// What tests ask of the operating system.

#ifdef Q_OS_WIN
#define SKIP_WITHOUT_POSIX_SHELL() GTEST_SKIP() << "It needs a POSIX shell."
#else
#define SKIP_WITHOUT_POSIX_SHELL() static_cast<void>(0)
#endif

namespace wg::test {

#ifdef Q_OS_WIN
constexpr const char *libraryPathVariable = "PATH";

/// Each running process, with its parent.
inline QMap<qint64, qint64> processes()
{
    QMap<qint64, qint64> parents;
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{sizeof entry};
    for (bool hasMore = Process32FirstW(snapshot, &entry); hasMore; hasMore = Process32NextW(snapshot, &entry)) {
        if (entry.szExeFile != std::wstring_view(L"conhost.exe"))
            parents[entry.th32ProcessID] = entry.th32ParentProcessID;
    }
    CloseHandle(snapshot);
    return parents;
}
#else
constexpr const char *libraryPathVariable = "LD_LIBRARY_PATH";

/// Each running process, with its parent.
inline QMap<qint64, qint64> processes()
{
    QMap<qint64, qint64> parents;
    for (const QString &process : QDir("/proc").entryList({"[1-9]*"})) {
        QFile file("/proc/" + process + "/stat");
        const QByteArray line = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        const QList<QByteArray> fields = line.mid(line.lastIndexOf(')') + 2).split(' ');
        if (fields.size() > 1 && fields[0] != "Z")
            parents[process.toLongLong()] = fields[1].toLongLong();
    }
    return parents;
}
#endif

/// The value of that variable under which libraries are looked for in `folder` first.
inline QByteArray libraryPathWith(const char *folder)
{
    return (QDir::toNativeSeparators(folder) + QDir::listSeparator() + qEnvironmentVariable(libraryPathVariable))
        .toUtf8();
}

inline QList<qint64> childProcesses()
{
    return processes().keys(QCoreApplication::applicationPid());
}

} // namespace wg::test
