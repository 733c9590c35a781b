#include "core/lab/Tuning.h"

#include "core/lab/Lexer.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// The constants whose values differ, derived ones included.
std::vector<Constant> changedConstants(const Plan &first, const Plan &last)
{
    std::vector<Constant> changed = first.constants;
    std::erase_if(changed, [&](const Constant &constant) {
        const auto other = std::ranges::find(last.constants, constant.name, &Constant::name);
        return other != last.constants.end() && other->value == constant.value;
    });
    return changed;
}

/// Whether an input, an expected value or the number of launches follows from one of the constants.
bool problemMentions(const Lab &lab, const std::vector<Constant> &constants)
{
    std::string statement;
    for (const Directive &directive : lab.directives) {
        if (const auto *buffer = directive.as<BufferDirective>())
            statement += buffer->fill.text + ' ';
        else if (directive.as<ExpectDirective>() || directive.as<HostDirective>() || directive.as<RepeatDirective>())
            statement += directive.whole.text + ' ';
    }
    Lexer lexer(statement);
    while (const std::optional<Token> token = lexer.next()) {
        if (std::ranges::count(constants, token->text, &Constant::name) > 0)
            return true;
    }
    return false;
}

} // namespace

bool keepsProblem(const std::string &source, const Sweep &sweep)
{
    const auto planAt = [&](const std::string &value) {
        return resolve(parse(applySettings(source, {{sweep.name, value}})), {.readsFiles = false});
    };
    const Plan first = planAt(sweep.values.front());
    const Plan last = planAt(sweep.values.back());
    if (first.launches.size() != last.launches.size())
        return false;

    bool resizesBlocks = false;
    bool keepsArguments = true;
    for (size_t i = 0; i < first.launches.size(); ++i) {
        const Launch &a = first.launches[i];
        const Launch &b = last.launches[i];
        const auto blocks = a.grid.volume() <=> b.grid.volume();
        if (std::is_neq(blocks) && blocks == (b.block.volume() <=> a.block.volume()))
            return true;
        resizesBlocks |= a.block != b.block;
        keepsArguments &= std::ranges::equal(a.arguments, b.arguments, {}, &Argument::number, &Argument::number);
    }
    const std::vector<Constant> changed = changedConstants(first, last);
    if (problemMentions(*first.lab, changed))
        return false;
    // A host function sees the source's own constants without their being named in its line.
    const bool hostSeesIt = !first.hostCalls.empty() && std::ranges::any_of(changed, &Constant::isInSource);
    const bool isHeldToOneAnswer = !hostSeesIt && (!first.expectations.empty() || !first.hostCalls.empty());
    return isHeldToOneAnswer || (resizesBlocks && keepsArguments);
}

} // namespace wg::lab
