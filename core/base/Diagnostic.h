#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace wg {

enum class Severity { Note, Warning, Error };

/// A problem that is known before anything runs. All text is UTF-8.
struct Diagnostic {
    Severity severity = Severity::Error;
    std::string file; ///< Empty for the lab itself.
    int line = 0;     ///< From 1; 0 if it has no place in the source.
    int column = 0;   ///< In bytes, from 1; 0 if only the line is known.
    std::string message;
    std::vector<std::string> notes;

    bool operator==(const Diagnostic &) const = default;
};

bool hasErrors(const std::vector<Diagnostic> &diagnostics);

/// Ends a piece of work for a reason that the user can mend. Whoever makes the report catches it.
class Error : public std::runtime_error
{
public:
    explicit Error(const std::string &message, int line = 0, int column = 0);
    explicit Error(Diagnostic diagnostic);

    const Diagnostic &diagnostic() const { return m_diagnostic; }

private:
    Diagnostic m_diagnostic;
};

} // namespace wg
