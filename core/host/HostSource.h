#pragma once

#include "core/compile/scan/Rewriter.h"
#include "core/compile/scan/Scan.h"

namespace wg::host {

/// Makes of a CUDA source what an ordinary C++ compiler can take: device functions lose their bodies or go altogether,
/// and kernels and launches become calls. The scan must outlive it.
class HostSource
{
public:
    /// It keeps the declarations that are `isRoot`, and those that they or `names` lead to.
    HostSource(const compile::Scan &scan, const compile::Reach::Filter &isRoot, const std::string &names = {});

    const compile::Reach &reach() const { return m_reach; }
    /// For further changes. Those inside code that goes are dropped.
    compile::Rewriter &rewriter() { return m_rewriter; }

    /// What nvcc gives host code unasked, as far as this code uses it. It comes before the text.
    std::string prelude(bool isProgram) const;
    /// The compiler's options for it, given the user's.
    std::vector<std::string> options(const std::vector<std::string> &userOptions) const;

private:
    void rewriteDeclaration(const compile::Declaration &declaration);
    void rewriteMacro(const compile::Tokens &words);
    void rewriteInclude(const compile::Directive &directive);
    void rewriteLaunches(const compile::Tokens &tokens);
    bool usesNameStartingWith(std::initializer_list<std::string_view> prefixes) const;

    const compile::Scan &m_scan;
    const std::string m_names;
    compile::Reach m_reach;
    compile::Rewriter m_rewriter;
    bool m_usesOpenMp = false;
};

/// At a `<<`: whether it starts a launch's `<<<`, which Visual Studio reformats as `<< <`.
bool startsLaunch(const compile::Tokens &tokens, size_t at);

/// The `-I` options for NVIDIA's headers.
std::vector<std::string> toolkitIncludes();

} // namespace wg::host
