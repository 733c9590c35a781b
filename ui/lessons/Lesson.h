#pragma once

#include "core/lab/Lab.h"

#include <QStringList>

namespace wg::ui {

/// One of the built-in exercises. docs/lessons.md describes its three files.
struct Lesson {
    enum class Kind { Write, Debug, Budget };

    /// Its files' name without their number. Students' work is stored under it, so it must never change.
    QString name;
    int number = 0; ///< From 1.
    QString title;
    QString chapter;
    Kind kind = Kind::Write;
    QString brief; ///< This and the next two are Markdown.
    QStringList hints;
    QString afterwards;
    QString stem; ///< The path of its resources, without an ending.

    QByteArray source() const;
    QString solutionPath() const { return stem + ".solution.cu"; }
    /// The values of each case, in the judge's order.
    std::vector<std::vector<lab::Setting>> cases() const;
    /// Whether `copy` still has the lesson's directives, apart from their sizes and seeds.
    bool hasDirectivesOf(const lab::Lab &copy) const;
};

/// In teaching order.
const QList<Lesson> &lessons();

} // namespace wg::ui
