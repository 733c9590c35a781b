#include "core/host/PrivateCompiler.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace wg::host {
namespace {

QString privateFolder()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../lib/warpglass/compiler");
}

QStringList clangArguments(QStringList arguments)
{
    QStringList result{"clang", "--target=x86_64-w64-windows-gnu", "-nostdinc"};
    // GCC built the libraries, and emulates thread-local storage with malloc. Code that replaces malloc must not.
    if (!arguments.contains("-ftls-model=local-exec"))
        result += "-femulated-tls";
    // Clang refuses or warns of these, and the g++ that users' code was written for does not.
    result += {"-Wno-everything", "-Wreturn-type", "-Wreturn-stack-address", "-Wdivision-by-zero"};
    if (arguments.removeAll("-fopenmp") > 0)
        result += "-Wsource-uses-openmp";
    if (arguments.contains("c++"))
        result += {"-isystem", privateFolder() + "/include/c++"};
    result += {"-isystem", privateFolder() + "/include/clang", "-isystem", privateFolder() + "/include/c"};
    return result + arguments + QStringList("-gdwarf-4");
}

QStringList lldArguments(const QStringList &arguments)
{
    const QString libraries = privateFolder() + "/lib/";
    QStringList result{"lld-link",
                       "-lldmingw",
                       "-machine:x64",
                       "-debug:dwarf",
                       "-opt:ref",
                       "-noimplib",
                       "-alternatename:__image_base__=__ImageBase"};
    if (arguments.contains("-shared")) {
        result += {"-dll", "-entry:DllMainCRTStartup", libraries + "dllcrt2.o"};
    } else {
        // At a fixed address, a backtrace's addresses are those of the line table.
        result += {"-subsystem:console", "-entry:mainCRTStartup", "-dynamicbase:no",
                   "-stack:8388608",     libraries + "crt2.o",    libraries + "manifest.res"};
    }
    for (const QString &argument : arguments.mid(0, arguments.indexOf("-o"))) {
        if (!argument.startsWith('-'))
            result += argument;
    }
    for (const QString &name : QDir(libraries).entryList({"*.a"}))
        result += libraries + name;
    return result << "-out:" + arguments.last();
}

} // namespace

QString privateCompiler()
{
    const QString program = QCoreApplication::instance() ? privateFolder() + "/zig.exe" : QString();
    return QFileInfo(program).isExecutable() ? program : QString();
}

QStringList privateCompilerArguments(const QStringList &arguments)
{
    if (!arguments.contains("-o"))
        return QStringList("clang") + arguments;
    return arguments.contains("-c") ? clangArguments(arguments) : lldArguments(arguments);
}

QString privateCompilerLog(QString log)
{
    static const QRegularExpression undefined(
        R"(lld-link: error: undefined symbol: (.*)(?:\n>>> referenced by (.*:\d+)$)?)",
        QRegularExpression::MultilineOption);
    static const QRegularExpression repeated(
        R"(lld-link: error: duplicate symbol: (.*)(?:\n>>> defined at (.*:\d+)$)?)",
        QRegularExpression::MultilineOption);
    static const QRegularExpression path(R"(^\S.*?:\d+:)", QRegularExpression::MultilineOption);
    log.remove('\r')
        .replace(undefined, R"(\2: undefined reference to `\1')")
        .replace(repeated, R"(\2: multiple definition of `\1')");
    for (const QRegularExpressionMatch &match : path.globalMatch(log))
        log.replace(match.capturedStart(), match.capturedLength(), match.captured().replace('\\', '/'));
    return log;
}

} // namespace wg::host
