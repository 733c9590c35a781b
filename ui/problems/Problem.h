#pragma once

#include "core/base/Finding.h"

#include <QStringList>

namespace wg::ui {

/// A diagnostic, a finding or a mismatch, as the editor and the problem list both show it.
struct Problem {
    Severity severity = Severity::Error;
    QString file; ///< Empty for the document that was compiled.
    int line = 0;
    int column = 0;
    int otherLine = 0;
    QString message;
    QStringList notes;
    std::optional<Finding> finding;
    QString buffer; ///< With `element`, the first wrong cell of a mismatch.
    quint64 element = 0;
    bool isStale = false; ///< The text has been edited since the run that found it.

    static Problem of(const Diagnostic &diagnostic);
    static Problem of(const Finding &finding);

    /// The message, and then a line for each note. A stale one says so first.
    QString fullText() const;
    /// What to say at `otherLine`.
    QString otherText() const;
    /// Follows Document::linesMoved.
    void moveLines(int from, int distance);

    bool operator==(const Problem &) const = default;
};

using Problems = std::vector<Problem>;

} // namespace wg::ui
