#include "core/compile/DeviceSource.h"

#include "core/compile/Prelude.h"
#include "core/compile/scan/Rewriter.h"
#include "core/ptx/DebugInfo.h"

#include <fmt/core.h>

namespace wg::compile {
namespace {

using Kind = Declaration::Kind;

/// NVRTC has no `alloca`, so each function that calls it gets an area to hand out.
constexpr const char *allocaSupport = R"(
struct __AllocaArea {
    alignas(16) char bytes[2048];
    size_t start = 0, end = 0;
    bool take(size_t count) { return start = (end + 15) / 16 * 16, end = start + count, count <= sizeof bytes - start; }
};
#define alloca(count) (__alloca_area.take(count) ? void() : assert(!"one call of a function can alloca 2048 bytes"), \
                       (void *)(__alloca_area.bytes + __alloca_area.start))
)";

bool hasDeviceMember(const Declaration &declaration)
{
    return std::ranges::any_of(declaration.members, [](const Declaration &member) {
        return member.has(IsOnDevice) || hasDeviceMember(member);
    });
}

bool isNvidiaDeviceHeader(std::string_view header)
{
    const auto startsHeader = [&](std::string_view prefix) { return header.starts_with(prefix); };
    constexpr std::string_view prefixes[] = {"cuda_fp", "cuda_bf16",     "cuda_pipeline",      "cuda_awbarrier",
                                             "cuda/",   "cub/",          "cooperative_groups", "mma.h",
                                             "nv/",     "curand_kernel", "math_constants",     "cuComplex"};
    return std::ranges::any_of(prefixes, startsHeader);
}

class HostCodeHider
{
public:
    HostCodeHider(const Scan &scan, const Request &request, const std::unordered_set<const Declaration *> &excluded)
        : m_scan(scan), m_code(scan.lexed.code), m_request(request), m_rewriter(scan.text),
          m_reach(
              scan,
              [&](const Declaration &declaration) {
                  return !excluded.contains(&declaration) && mayBeNamed(declaration);
              },
              [this](const Declaration &part, bool isMember) {
                  return isMember && isHostMember(part) ? part.range.begin : part.range.end;
              })
    {
        // After a brace too many, what looks like declarations is the rest of a function, and its errors must show.
        const bool isDerailed = std::ranges::any_of(
            scan.declarations, [&](const Declaration &declaration) { return m_code[declaration.range.begin] == "}"; });
        for (const Declaration &declaration : scan.declarations) {
            if (!excluded.contains(&declaration) && (isNeeded(declaration) || (isDerailed && declaration.body == 0)))
                m_reach.add(declaration);
        }
        for (const std::vector<Name> *names : {&request.kernels, &request.types}) {
            for (const Name &name : *names)
                m_reach.addNamesIn(lex(name.text).code);
        }
        for (const std::string &option : request.options)
            m_reach.addNamesIn(lex(option).code);
        for (const Directive &directive : scan.lexed.directives) {
            if (directive.is("if") || directive.is("elif"))
                m_reach.addNamesIn(directive.tokens);
        }
    }

    DeviceSource result()
    {
        for (const Declaration &declaration : m_scan.declarations) {
            if (m_reach.contains(declaration))
                keep(declaration);
            else
                m_rewriter.blankCode(m_scan.lexed, declaration.range);
        }
        for (const Directive &directive : m_scan.lexed.directives)
            rewriteDirective(directive);

        const std::string prelude = makePrelude(m_scan, m_reach) + (m_reach.uses("alloca") ? allocaSupport : "");
        m_result.isMinimal &=
            prelude.find("#include") == std::string::npos &&
            std::ranges::none_of(m_reach.names(), [](std::string_view name) {
                return name.starts_with("cuda") || name.starts_with("tex") || name.starts_with("surf");
            });
        m_result.text =
            lineMarker(1, "<warpglass>") + prelude + lineMarker(1, m_scan.lexed.files[0]) + m_rewriter.result();
        // NVRTC takes this byte, a letter in several legacy encodings, for the end of the file.
        std::ranges::replace(m_result.text, '\xff', '?');
        return std::move(m_result);
    }

private:
    static bool mayBeNamed(const Declaration &declaration)
    {
        switch (declaration.kind) {
        case Kind::Function: return declaration.has(IsConstexpr);
        case Kind::Variable: return declaration.has(IsConst | IsConstexpr);
        case Kind::Other: return false;
        default: return true;
        }
    }

    bool mentions(const Declaration &declaration, std::string_view name) const
    {
        return std::any_of(&m_code[declaration.range.begin], &m_code[declaration.range.end],
                           [&](const Token &token) { return token == name; });
    }

    bool isHostMember(const Declaration &member) const
    {
        const bool isDefaulted = m_code[member.range.end - 2].isOneOf({"default", "delete"});
        return member.kind == Kind::Function && !member.has(IsOnDevice | IsConstexpr) && !isDefaulted;
    }

    bool isNeeded(const Declaration &declaration) const
    {
        const Token &first = m_code[declaration.range.begin];
        if (declaration.has(IsOnDevice) || hasDeviceMember(declaration))
            return true;
        if (declaration.kind == Kind::Macro) // One that opens or closes a namespace has no arguments to be named by.
            return std::ranges::any_of(m_scan.findMacro(first.text)->definitions, [](const Macro::Definition &macro) {
                const auto count = [&](std::string_view mark) {
                    return std::ranges::count(*macro.tokens, mark, &Token::text);
                };
                return count("{") != count("}");
            });
        if (declaration.kind != Kind::Other || first != "using")
            return declaration.kind == Kind::Other && !mentions(declaration, "std");
        const Token &outermost = m_code[declaration.range.begin + 2];
        return m_code[declaration.range.end - 2] == "std" || m_scan.namespaces.contains(outermost.text) ||
               outermost.isOneOf({"cooperative_groups", "nvcuda", "cub", "cuda"});
    }

    void keep(const Declaration &declaration)
    {
        const bool isSurelyDevice = declaration.has(IsOnDevice) || declaration.kind == Kind::Other ||
                                    (hasDeviceMember(declaration) && !mentions(declaration, "std"));
        if (!isSurelyDevice)
            m_result.doubtful.push_back(&declaration);
        rewriteKept(declaration);
    }

    void rewriteKept(const Declaration &declaration)
    {
        if (declaration.body != 0 && m_request.build == Build::Debug)
            revealSharedTypes({declaration.body, declaration.range.end});
        if (declaration.body != 0 && mentions(declaration, "alloca"))
            m_rewriter.insert(m_code[declaration.body].end(), " [[maybe_unused]] __AllocaArea __alloca_area;");
        for (const Declaration &member : declaration.members) {
            if (!isHostMember(member)) {
                rewriteKept(member);
                continue;
            }
            m_rewriter.blankCode(m_scan.lexed, member.range);
            // The object's layout depends on its having virtual functions.
            if (member.has(IsVirtual))
                m_rewriter.insert(m_code[member.range.begin].begin(),
                                  fmt::format("virtual void __host_member_{}() {{}}", member.range.begin));
        }
    }

    /// See ptx::sharedTypePrefix. The pointers are never assigned, so they add no code.
    void revealSharedTypes(TokenRange body)
    {
        for (size_t at = body.begin; at < body.end; ++at) {
            if (m_code[at] != "__shared__")
                continue;
            const Declaration shared = m_scan.readDeclaration(m_code, at, body.end);
            at = shared.range.end - 1;
            if (shared.kind != Kind::Variable || m_code[at] != ";")
                continue;
            for (const std::string_view name : shared.names) {
                if (!m_scan.findMacro(name))
                    m_rewriter.insert(m_code[at].end(), fmt::format(" [[maybe_unused]] decltype({1}) *{0}{1};",
                                                                    ptx::sharedTypePrefix, name));
            }
        }
    }

    void rewriteDirective(const Directive &directive)
    {
        const std::string_view header = directive.header();
        if (header.empty())
            return;
        const bool isStandard = header.find('.') == std::string_view::npos ||
                                Token{.text = header}.isOneOf({"stdio.h", "stdlib.h", "math.h", "string.h", "time.h",
                                                               "assert.h", "float.h", "limits.h", "stdint.h", "omp.h",
                                                               "stddef.h", "unistd.h", "sys/time.h", "malloc.h"});
        // A quoted header that is left was not found, which NVRTC reports unless a conditional skips it.
        if (isNvidiaDeviceHeader(header))
            m_result.isMinimal = false;
        else if (directive.tokens[1] == "<" || isStandard || isRuntimeHeader(header))
            m_rewriter.blank(directive.text);
    }

    const Scan &m_scan;
    const Tokens &m_code;
    const Request &m_request;
    Rewriter m_rewriter;
    Reach m_reach;
    DeviceSource m_result;
};

} // namespace

bool isSampleHelperHeader(std::string_view header)
{
    return Token{.text = header.substr(header.rfind('/') + 1)}.isOneOf(
        {"helper_cuda.h", "helper_functions.h", "helper_timer.h", "helper_string.h"});
}

bool isRuntimeHeader(std::string_view header)
{
    return isSampleHelperHeader(header) ||
           Token{.text = header}.isOneOf(
               {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h", "device_functions.h",
                "device_atomic_functions.h", "device_types.h", "driver_types.h", "driver_functions.h", "vector_types.h",
                "vector_functions.h", "math_functions.h", "builtin_types.h", "host_defines.h", "cuda_profiler_api.h",
                "cuda_device_runtime_api.h", "common_functions.h", "sm_20_atomic_functions.h",
                "sm_60_atomic_functions.h"});
}

DeviceSource makeDeviceSource(const Scan &scan, const Request &request,
                              const std::unordered_set<const Declaration *> &excluded)
{
    return HostCodeHider(scan, request, excluded).result();
}

} // namespace wg::compile
