#include "core/lab/Directive.h"

#include "core/base/Phrase.h"

#include <fmt/core.h>

namespace wg::lab {
namespace {

std::string commaList(const std::vector<Part> &parts)
{
    std::string text;
    for (const Part &part : parts)
        text.append(&part == parts.data() ? "" : ", ").append(part.text);
    return text;
}

std::string bracketList(const std::vector<Part> &parts)
{
    std::string text;
    for (const Part &part : parts)
        text.append("[").append(part.text).append("]");
    return text;
}

std::string extentText(const std::vector<Part> &axes)
{
    return axes.size() == 1 ? axes[0].text : fmt::format("dim3({})", commaList(axes));
}

std::string ifPresent(const std::string &before, const Part &part)
{
    return part.empty() ? "" : before + part.text;
}

struct DirectiveWriter {
    std::string operator()(const ConstDirective &d) const
    {
        return fmt::format("const {} = {}", d.name.text, d.value.text);
    }
    std::string operator()(const BufferDirective &d) const
    {
        return fmt::format("buffer {} {}{}{}", d.type.text, d.name.text, bracketList(d.dimensions),
                           ifPresent(" = ", d.fill));
    }
    std::string operator()(const LaunchDirective &d) const
    {
        return fmt::format("launch {}<<<{}, {}{}>>>({})", d.kernel.text, extentText(d.grid), extentText(d.block),
                           ifPresent(", ", d.sharedBytes), commaList(d.arguments));
    }
    std::string operator()(const RepeatDirective &d) const
    {
        return "repeat " + d.count.text + ifPresent(" as ", d.counter);
    }
    std::string operator()(const EndDirective &) const { return "end"; }
    std::string operator()(const SwapDirective &d) const
    {
        return fmt::format("swap {}, {}", d.first.text, d.second.text);
    }
    std::string operator()(const ExpectDirective &d) const
    {
        return fmt::format("expect {}{} = {}", d.buffer.text, bracketList(d.indices), d.value.text);
    }
    std::string operator()(const HostDirective &d) const
    {
        return fmt::format("host {}({})", d.function.text, commaList(d.arguments));
    }
    std::string operator()(const ToleranceDirective &d) const
    {
        return "tolerance " + d.buffer.text + ifPresent(" rtol=", d.rtol) + ifPresent(" atol=", d.atol);
    }
    std::string operator()(const SweepDirective &d) const
    {
        return fmt::format("sweep {} = {}", d.name.text, commaList(d.values));
    }
    std::string operator()(const OptionsDirective &d) const { return "options " + d.flags.text; }
    std::string operator()(const BudgetDirective &d) const
    {
        return fmt::format("budget {} <= {}", d.measure.text, d.limit.text);
    }
    std::string operator()(const CaseDirective &d) const { return "case " + commaList(d.settings); }
};

} // namespace

std::string toText(const DirectiveBody &body)
{
    return std::visit(DirectiveWriter(), body);
}

const std::vector<Keyword> &directiveKeywords()
{
    static const std::vector<Keyword> keywords = {
        {"const", "const NAME = EXPR", phrase("Names a number for other directives.")},
        {"buffer", "buffer TYPE NAME[SIZE] = FILL",
         phrase("An array on the device. Without a fill it is uninitialised.")},
        {"launch", "launch KERNEL<<<GRID, BLOCK>>>(ARGS)",
         phrase("Runs a kernel. A third number gives its shared bytes.")},
        {"repeat", "repeat COUNT as NAME", phrase("Repeats the launches and swaps up to its end.")},
        {"end", "end", phrase("Closes a repeat.")},
        {"swap", "swap A, B", phrase("Exchanges what two buffers hold.")},
        {"expect", "expect NAME[i] = C++", phrase("The right value of each element, to compare with the device's.")},
        {"host", "host FUNCTION(ARGS)",
         phrase("Runs a C++ function on the host, and compares the buffers that it changes.")},
        {"tolerance", "tolerance NAME rtol=R atol=A", phrase("How far a buffer may be from the host's values.")},
        {"sweep", "sweep NAME = V1, V2", phrase("Values to time, one after the other.")},
        {"options", "options FLAGS", phrase("Compiler options, such as --use_fast_math.")},
        {"budget", "budget MEASURE <= EXPR",
         phrase("The most memory traffic or divergence that the kernels may cause.")},
        {"case", "case NAME = EXPR, NAME = EXPR", phrase("Other values on which a lesson or an assignment is judged.")},
    };
    return keywords;
}

const std::vector<std::string> &budgetMeasures()
{
    static const std::vector<std::string> measures = {
        "global_reads_per_thread", "global_writes_per_thread", "global_atomics_per_thread",
        "global_requests",         "global_sectors",           "sectors_per_request",
        "bank_conflicts",          "divergent_branches"};
    return measures;
}

const std::vector<Keyword> &fillKeywords()
{
    static const std::vector<Keyword> keywords = {
        {"zeros", "zeros", phrase("Every number is 0.")},
        {"ones", "ones", phrase("Every number is 1.")},
        {"iota", "iota", phrase("0, 1, 2 and so on.")},
        {"rand", "rand(SEED)", phrase("Uniform random numbers from 0 up to 1.")},
        {"randn", "randn(SEED)", phrase("Normal random numbers, with mean 0 and deviation 1.")},
        {"randint", "randint(LOW, HIGH, SEED)", phrase("Random integers from LOW up to HIGH, which is excluded.")},
        {"file", "file(\"PATH\")", phrase("The numbers of an NPY, CSV, text, binary or image file.")},
    };
    return keywords;
}

} // namespace wg::lab
