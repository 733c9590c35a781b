#include "core/run/SourceKind.h"

#include "core/compile/Source.h"

#include <algorithm>

namespace wg::run {

bool saysWhatToRun(const lab::Lab &lab)
{
    const auto has = [&](auto kind) { return std::ranges::any_of(lab.directives, kind); };
    return !lab.diagnostics.empty() || has(&lab::Directive::as<lab::LaunchDirective>) ||
           (has(&lab::Directive::as<lab::ExpectDirective>) && !compile::outline(lab.source).hasKernels);
}

bool isProgram(const Request &request)
{
    if (request.source.find("main") == std::string::npos && request.source.find('\0') == std::string::npos &&
        request.program.moreSources.empty())
        return false;
    const std::string source = compile::decodeSource(request.source);
    return (!request.program.moreSources.empty() || compile::outline(source).hasMain) &&
           !saysWhatToRun(lab::parse(source));
}

} // namespace wg::run
