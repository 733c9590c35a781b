#include "app/cli/Program.h"

#include "core/compile/Source.h"
#include "core/os/Process.h"
#include "core/run/engine/Programs.h"

#include <QDir>
#include <fmt/core.h>

namespace wg::cli {
namespace {

constexpr qint64 maxInputBytes = 256 << 20;

std::vector<uint64_t> parseShape(const std::string &text)
{
    std::vector<uint64_t> shape;
    for (const QString &part : QString::fromStdString(text).split(',')) {
        if (shape.emplace_back(part.toULongLong()) == 0)
            throw Error(fmt::format("--shape: write the extents with commas, as in 480,640, not '{}'.", text));
    }
    return shape;
}

/// The worker may be on another machine, so the input goes with the request, whole.
std::string readInput()
{
    if (os::isTerminal(stdin))
        std::fputs("The program reads standard input. Type all of it, and end with Ctrl+D.\n", stderr);
    QFile file;
    std::string input;
    const bool isOpen = file.open(stdin, QFile::ReadOnly);
    for (QByteArray more; isOpen && !(more = file.read(1 << 20)).isEmpty(); input += more.toStdString()) {
        if (qint64(input.size()) >= maxInputBytes)
            throw Error(fmt::format("Standard input is longer than the limit of {} MiB.", maxInputBytes >> 20));
    }
    return input;
}

} // namespace

void completeProgramRequest(Options &options)
{
    run::ProgramRequest &program = options.request.program;
    for (const auto &[buffer, array] : options.comparisons)
        program.comparisons[buffer] = array;
    for (const auto &[buffer, shape] : options.shapes)
        program.shapes[buffer] = parseShape(shape);
    if (!run::isProgram(options.request)) {
        if (program != run::ProgramRequest())
            throw Error("More sources, arguments, --compare and --shape are for a whole program: a file with a main() "
                        "and no //@ launch line.");
        return;
    }
    program.folder = QDir::currentPath().toStdString();
    bool readsInput = compile::outline(options.request.source).readsInput;
    for (std::string &path : program.moreSources) {
        readsInput |= compile::outline(compile::readSource(path)).readsInput;
        path = QDir::cleanPath(QDir().absoluteFilePath(QString::fromStdString(path))).toStdString();
    }
    if (readsInput && options.command != Command::Compile)
        program.input = readInput();
}

} // namespace wg::cli
