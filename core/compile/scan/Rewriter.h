#pragma once

#include "core/compile/scan/Tokens.h"

namespace wg::compile {

/// Collects changes to a text and makes them all at once. Positions are pointers into that text, as tokens have.
/// A change that starts inside an earlier-starting one is dropped.
class Rewriter
{
public:
    explicit Rewriter(std::string_view text) : m_text(text) {}

    void insert(const char *at, std::string text) { replace(at, at, std::move(text)); }
    void replace(const char *begin, const char *end, std::string text);
    /// Overwrites with spaces, so that all else keeps its line and column.
    void blank(std::string_view part);
    /// Likewise, but the preprocessor lines in between stay.
    void blankCode(const Lexed &lexed, TokenRange range);

    std::string result();

private:
    struct Change {
        const char *begin;
        const char *end;
        std::string text;
    };

    std::string_view m_text;
    std::vector<Change> m_changes;
};

} // namespace wg::compile
