#include "ui/workspace/IncludeMarks.h"

#include "core/compile/Source.h"
#include "core/compile/scan/Includes.h"
#include "core/compile/scan/Tokens.h"
#include "ui/document/Document.h"

#include <QCoreApplication>
#include <QDir>

#include <algorithm>

namespace wg::ui {

Problems includeMarks(const Document &lab, const Problems &problems)
{
    const auto isHeaderError = [](const Problem &problem) {
        return problem.severity == Severity::Error && !problem.file.isEmpty() && !problem.finding;
    };
    Problems marks;
    if (lab.folder().isEmpty() || std::ranges::none_of(problems, isHeaderError))
        return marks;
    const std::string path = QDir(lab.folder()).filePath(lab.name()).toStdString();
    try {
        const std::string source = compile::decodeSource(lab.text());
        const compile::Lexed lexed = compile::lex(source);
        for (const compile::Directive &directive : lexed.directives) {
            if (directive.header().empty())
                continue;
            const compile::Unit unit = compile::assembleUnit(directive.text, path, lab.plan().options);
            const auto error = std::ranges::find_if(problems, [&](const Problem &problem) {
                return isHeaderError(problem) && std::ranges::count(unit.headers, problem.file.toStdString()) > 0;
            });
            if (error == problems.end())
                continue;
            marks.push_back(
                {.line = 1 + int(std::count(source.data(), directive.text.data(), '\n')),
                 .message = QCoreApplication::translate("Problem", "In %1, line %2: %3")
                                .arg(QFileInfo(error->file).fileName(), QString::number(error->line), error->message)});
        }
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): the compile reports a source that cannot be read.
    }
    return marks;
}

} // namespace wg::ui
