#include "core/host/HostSource.h"

#include "core/compile/DeviceSource.h"

#include <fmt/core.h>

namespace wg::host {
namespace {

using compile::Declaration;
using compile::Token;
using compile::Tokens;

bool isDeviceOnly(const Declaration &declaration)
{
    return declaration.kind == Declaration::Kind::Function && declaration.has(compile::IsDevice | compile::IsGlobal) &&
           !declaration.has(compile::IsHost | compile::IsConstexpr);
}

/// A kernel's host side passes its arguments on. The local type's mangled name says which instantiation it is.
std::string replacementBody(const Tokens &tokens, const Declaration &function)
{
    if (!function.isKernel())
        return "{ __builtin_trap(); }";
    std::string arguments;
    for (const compile::ParameterTokens &parameter : compile::readParameters(tokens, function.parameters)) {
        arguments += arguments.empty() ? "" : ", ";
        arguments += parameter.name ? fmt::format("wgArgument<decltype({0})>({0})", tokens[*parameter.name].text)
                                    : "WgArgument()";
        arguments += parameter.isPack && parameter.name ? "..." : "";
    }
    return fmt::format("{{ struct WgKernel; wgEnterKernel<WgKernel, WG_UNIT>({}); }}", arguments);
}

size_t openingOf(const Tokens &tokens, size_t close)
{
    size_t open = close;
    while (open > 0 && (open == close || tokens[open].partner != close))
        --open;
    return open;
}

/// The first token of the expression that ends just before `end`: `ns::k<T, 4>`, `table[i]`, `(*pointer)`, `k_##n`.
size_t startOfKernel(const Tokens &tokens, size_t end)
{
    const auto isOperand = [&](size_t at) {
        return tokens[at].isName() && !tokens[at].isOneOf({"else", "do", "return"});
    };
    size_t at = end - 1;
    for (;;) {
        if (tokens[at] == ">") {
            for (int depth = 1; depth > 0 && at > 0; depth += int(tokens[at] == ">") - int(tokens[at] == "<"))
                at = tokens[at - 1] == ")" ? openingOf(tokens, at - 1) : at - 1;
        } else if (tokens[at] == "]") {
            at = openingOf(tokens, at);
        } else if (tokens[at] == ")") {
            at = openingOf(tokens, at);
            if (at == 0 || !isOperand(at - 1) || (at == 2 && tokens[0] == "define"))
                return at;
        } else if (at >= 2 && tokens[at - 1].isOneOf({"::", ".", "->", "##"})) {
            if (!isOperand(--at - 1) && tokens[at] == "::")
                return at;
        } else {
            return at;
        }
        if (at == 0)
            return at;
        --at;
    }
}

} // namespace

bool startsLaunch(const Tokens &tokens, size_t at)
{
    return at > 0 && tokens[at] == "<<" && tokens[at + 1] == "<" && tokens[at - 1] != "operator";
}

HostSource::HostSource(const compile::Scan &scan, const compile::Reach::Filter &isRoot, const std::string &names)
    : m_scan(scan), m_names(names), m_reach(
                                        scan, [](const Declaration &) { return true; },
                                        [](const Declaration &part, bool) {
                                            return isDeviceOnly(part) && part.body != 0 ? part.body : part.range.end;
                                        }),
      m_rewriter(scan.text)
{
    const Tokens &code = scan.lexed.code;
    for (const Declaration &declaration : scan.declarations) {
        const bool isDeviceHelper = isDeviceOnly(declaration) && !declaration.isKernel();
        const bool isAlias = code[declaration.range.begin].isOneOf({"typedef", "using"}) &&
                             declaration.kind == Declaration::Kind::Type && declaration.members.empty() &&
                             !declaration.declares("operator") && declaration.names.size() == 1;
        if (!isDeviceHelper && !isAlias && isRoot(declaration))
            m_reach.add(declaration);
    }
    m_reach.addNamesIn(compile::lex(m_names).code);

    for (const Declaration &declaration : scan.declarations) {
        if (m_reach.contains(declaration))
            rewriteDeclaration(declaration);
        else
            m_rewriter.blankCode(scan.lexed, declaration.range);
    }
    rewriteLaunches(code);
    rewriteLaunches(scan.lexed.alternatives);
    for (const compile::Directive &directive : scan.lexed.directives) {
        if (directive.is("define"))
            rewriteMacro(directive.tokens);
        rewriteInclude(directive);
        // The source must see __CUDACC__ as under nvcc, and NVIDIA's headers must not.
        for (const Token &word : directive.tokens) {
            if (word == "__CUDACC__")
                m_rewriter.replace(word.begin(), word.end(), "WG_CUDACC_");
        }
    }
}

void HostSource::rewriteDeclaration(const Declaration &declaration)
{
    const Tokens &code = m_scan.lexed.code;
    for (const Declaration &member : declaration.members)
        rewriteDeclaration(member);
    if (!isDeviceOnly(declaration))
        return;
    for (size_t at = declaration.range.begin; at < declaration.name; ++at) {
        if (code[at] == "__device__")
            m_rewriter.replace(code[at].begin(), code[at].end(), "WG_DEVICE_");
    }
    if (declaration.body != 0) {
        m_rewriter.insert(code[declaration.body].begin(), replacementBody(code, declaration));
        m_rewriter.blankCode(m_scan.lexed, {declaration.body, declaration.range.end});
    }
}

void HostSource::rewriteMacro(const Tokens &words)
{
    for (size_t at = 2; at + 2 < words.size(); ++at) {
        if ((m_scan.traitsOf(words[at]) & (compile::IsDevice | compile::IsGlobal)) == 0)
            continue;
        const Declaration function =
            m_scan.readDeclaration(words, words[at - 1] == "__host__" ? at - 1 : at, words.size() - 2);
        if (isDeviceOnly(function) && function.body != 0)
            m_rewriter.replace(words[function.body].begin(), words[function.range.end - 1].end(),
                               replacementBody(words, function));
        at = std::max(at, function.range.end - 1);
    }
    rewriteLaunches(words);
}

void HostSource::rewriteInclude(const compile::Directive &directive)
{
    const std::string_view header = directive.header();
    m_usesOpenMp |= header == "omp.h";
    // Device libraries are slow to compile here, or cannot be. Some have types that the host uses too.
    const auto isUnused = [&](std::string_view prefix, std::initializer_list<std::string_view> names) {
        return header.starts_with(prefix) && !usesNameStartingWith(names);
    };
    if (compile::isRuntimeHeader(header) || isUnused("cub/", {}) || isUnused("cooperative_groups", {}) ||
        isUnused("mma.h", {}) || isUnused("cuda_pipeline", {}) || isUnused("cuda_awbarrier", {}) ||
        isUnused("curand_kernel", {"curand"}) || (header.starts_with("cuda/") && !m_reach.uses("cuda")))
        m_rewriter.blank(directive.text);
}

void HostSource::rewriteLaunches(const Tokens &tokens)
{
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!startsLaunch(tokens, at))
            continue;
        size_t open = at + 2;
        const auto endsLaunch = [&] {
            return tokens[open] == "(" && tokens[open - 1] == ">" && tokens[open - 2] == ">" && tokens[open - 3] == ">";
        };
        while (tokens[open].kind != Token::Kind::End && tokens[open] != ";" && !endsLaunch())
            open = tokens[open].partner + 1;
        if (!endsLaunch())
            continue;
        const size_t start = startOfKernel(tokens, at);
        const size_t close = tokens[open].partner;
        // The parts change places, and the line breaks between them stay.
        m_rewriter.insert(tokens[start].begin(),
                          fmt::format("(wgConfigure(WG_HERE({}), ",
                                      compile::stringLiteral(compile::spell(tokens, {open + 1, close}))));
        for (size_t gone = start; gone < at + 2; ++gone)
            m_rewriter.blank(tokens[gone].text);
        m_rewriter.blank(tokens[open - 3].text);
        m_rewriter.blank(tokens[open - 2].text);
        m_rewriter.replace(tokens[open - 1].begin(), tokens[open - 1].end(),
                           "), " + compile::spell(tokens, {start, at}));
        m_rewriter.insert(tokens[close].end(), ")");
    }
}

bool HostSource::usesNameStartingWith(std::initializer_list<std::string_view> prefixes) const
{
    return std::ranges::any_of(m_reach.names(), [&](std::string_view name) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
    });
}

} // namespace wg::host
