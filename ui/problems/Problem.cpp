#include "ui/problems/Problem.h"

#include <QCoreApplication>

namespace wg::ui {

Problem Problem::of(const Diagnostic &diagnostic)
{
    Problem problem{.severity = diagnostic.severity,
                    .file = QString::fromStdString(diagnostic.file),
                    .line = diagnostic.line,
                    .column = diagnostic.column,
                    .message = QString::fromStdString(diagnostic.message)};
    for (const std::string &note : diagnostic.notes)
        problem.notes << QString::fromStdString(note);
    return problem;
}

Problem Problem::of(const Finding &finding)
{
    return {.severity = finding.severity,
            .file = QString::fromStdString(finding.file),
            .line = finding.line,
            .otherLine = finding.otherLine,
            .message = QString::fromStdString(finding.message),
            .finding = finding};
}

QString Problem::fullText() const
{
    const QString text = (QStringList{message} + notes).join('\n');
    return isStale ? QCoreApplication::translate("Problem", "From the last run: %1").arg(text) : text;
}

QString Problem::otherText() const
{
    const FindingKind kind = finding ? finding->kind : FindingKind::DeviceFault;
    if (kind == FindingKind::Race)
        return QCoreApplication::translate("Problem", "This is the other access of the race on line %1.").arg(line);
    if (kind == FindingKind::UninitializedRead)
        return QCoreApplication::translate("Problem", "This reads the uninitialised value that line %1 uses.")
            .arg(line);
    return QCoreApplication::translate("Problem", "This is part of the problem on line %1.").arg(line);
}

void Problem::moveLines(int from, int distance)
{
    if (!file.isEmpty())
        return;
    for (int *place : {&line, &otherLine}) {
        if (*place >= from)
            *place = std::max(*place + distance, std::max(from - 1, 1));
    }
}

} // namespace wg::ui
