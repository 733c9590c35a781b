#include "core/exchange/Recipe.h"

#include "core/base/Phrase.h"
#include "core/lab/Calls.h"

#include <fmt/core.h>

#include <algorithm>

namespace wg::exchange {
namespace {

constexpr size_t maxExportedLines = 4096;
constexpr uint64_t sharedBytesWithoutOptIn = 48 << 10;

/// Whether the directives compute anything from the counter, rather than just pass it.
bool computesWith(std::span<const lab::Directive> body, const std::string &counter)
{
    return std::ranges::any_of(body, [&](const lab::Directive &directive) {
        const auto *launch = directive.as<lab::LaunchDirective>();
        const auto passed = launch ? std::ranges::count(launch->arguments, counter, &lab::Part::text) : 0;
        return (launch || directive.as<lab::RepeatDirective>()) &&
               std::ranges::count(lab::tokenize(directive.whole), counter, &lab::Token::text) > passed;
    });
}

/// A repeat stays a loop if its rounds are alike, and is written out if they are not.
void addLines(Recipe &recipe, lab::Environment &environment, size_t begin, size_t end, std::vector<std::string> &loops)
{
    const lab::Plan &plan = recipe.plan;
    const std::vector<lab::Directive> &directives = plan.lab->directives;
    for (size_t at = begin; at < end; ++at) {
        if (const auto *written = directives[at].as<lab::LaunchDirective>()) {
            Recipe::Launch launch{*std::ranges::find(plan.launches, at, &lab::Launch::directive)};
            evaluateLaunch(environment, *written, launch);
            const CompiledLab::Kernel &kernel = recipe.lab.kernels.at(launch.kernel);
            launch.bound = lab::bind(plan, launch, kernel.signature);
            for (const lab::Argument &argument : launch.arguments)
                launch.counters.push_back(
                    std::ranges::count(loops, argument.part.text) > 0 ? "round_" + argument.part.text : "");
            launch.counters.resize(launch.bound.size());
            launch.optsIntoSharedMemory = launch.sharedBytes + kernel.staticSharedBytes > sharedBytesWithoutOptIn;
            recipe.lines.emplace_back(launch);
        } else if (const auto *swap = directives[at].as<lab::SwapDirective>()) {
            if (recipe.lab.variables.contains(swap->first.text) || recipe.lab.variables.contains(swap->second.text))
                throw lab::errorAt(directives[at].whole,
                                   phrase("a swap with a variable of the source cannot be exported"));
            recipe.lines.emplace_back(
                lab::Swap{*plan.findBuffer(swap->first.text), *plan.findBuffer(swap->second.text)});
        } else if (const auto *repeat = directives[at].as<lab::RepeatDirective>()) {
            const size_t close = lab::matchingEnd(directives, at);
            const int64_t count = evaluateCount(environment, *repeat);
            const bool isLoop =
                count > 0 && !computesWith({&directives[at + 1], &directives[close]}, repeat->counter.text);
            environment.counters.push_back({repeat->counter.text});
            loops.push_back(isLoop ? repeat->counter.text : "");
            if (isLoop)
                recipe.lines.emplace_back(Recipe::Loop{count, repeat->counter.empty()
                                                                  ? fmt::format("round{}", loops.size())
                                                                  : "round_" + repeat->counter.text});
            for (int64_t round = 0; round < (isLoop ? 1 : count); ++round) {
                if (std::max<size_t>(recipe.lines.size(), round) > maxExportedLines)
                    throw lab::errorAt(directives[at].whole,
                                       phrase("this repeat computes with its counter, so an export writes out "
                                              "each round, and at most {} launches",
                                              maxExportedLines));
                environment.counters.back().value = round;
                addLines(recipe, environment, at + 1, close, loops);
            }
            if (isLoop)
                recipe.lines.emplace_back(Recipe::LoopEnd());
            loops.pop_back();
            environment.counters.pop_back();
            at = close;
        }
    }
}

} // namespace

Recipe::Recipe(const CompiledLab &lab, const std::string &stem)
    : lab(lab), plan(lab.plan), stem(stem), source(plan.lab->source)
{
    for (const lab::Directive &directive : plan.lab->directives)
        source[source.rfind('@', directive.whole.offset)] = ' ';
    for (size_t index = 0; index < plan.buffers.size(); ++index) {
        if (plan.buffers[index].source == lab::Buffer::Source::File)
            files.push_back({fmt::format("{}.{}.bin", stem, plan.buffers[index].name), index});
    }
    for (const lab::Expectation &expectation : plan.expectations) {
        if (!expectation.path.empty())
            files.push_back({fmt::format("{}.{}.expected.bin", stem, plan.buffers[expectation.buffer].name),
                             expectation.buffer, &expectation});
    }
    addFillKernels(*this);
    const lab::Helpers formulas = lab::makeHelpers(plan, lab::HelperStyle::Exported);
    helperSource += formulas.source;
    helpers.insert(helpers.end(), formulas.kernels.begin(), formulas.kernels.end());

    lab::Environment environment{*plan.scope};
    std::vector<std::string> loops;
    addLines(*this, environment, 0, plan.lab->directives.size(), loops);
}

std::vector<Recipe::Field> Recipe::fields(const lab::Buffer &buffer) const
{
    const buffer::ElementType &type = buffer.layout.type;
    const bool isFlat = type.uniformScalar() && !type.isStruct;
    std::vector<Field> result;
    for (const buffer::Component &component : std::span(type.components).first(isFlat ? 1 : type.components.size())) {
        result.push_back({isFlat ? buffer.name : buffer.name + "." + component.name, component.scalar, component.offset,
                          isFlat ? byteSize(component.scalar) : type.bytes,
                          buffer.tolerance.rtol.value_or(defaultRtol(component.scalar)),
                          isFloat(component.scalar) ? buffer.tolerance.atol : buffer.tolerance.atol.value_or(0)});
    }
    return result;
}

std::string Recipe::extraIncludes() const
{
    const auto uses = [&](buffer::Scalar scalar) {
        return std::ranges::any_of(plan.buffers, [&](const lab::Buffer &buffer) {
            return std::ranges::count(buffer.layout.type.components, scalar, &buffer::Component::scalar) > 0;
        });
    };
    return std::string(uses(buffer::Scalar::F16) ? "#include <cuda_fp16.h>\n" : "") +
           (uses(buffer::Scalar::BF16) ? "#include <cuda_bf16.h>\n" : "");
}

std::string dim3Text(Dim3 size)
{
    return size.y == 1 && size.z == 1 ? std::to_string(size.x)
                                      : fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
}

} // namespace wg::exchange
