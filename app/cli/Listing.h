#pragma once

#include "core/base/Finding.h"

namespace wg::cli {

/// Words problems as a compiler does: the place, the message, and the source line.
class Listing
{
public:
    /// `file` is what to call the lab, and `source` its decoded text.
    Listing(std::string file, std::string source) : m_file(std::move(file)), m_source(std::move(source)) {}

    std::string text(const std::vector<Diagnostic> &diagnostics) const;
    std::string text(const Finding &finding) const;

private:
    std::string place(const std::string &file, int line, int column) const;
    std::string excerpt(const std::string &file, int line, int column) const;

    std::string m_file;
    std::string m_source;
};

} // namespace wg::cli
