#include "core/cpu/program/Program.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

namespace wg::cpu {

std::vector<std::byte> Program::pack(std::span<const std::vector<std::byte>> arguments) const
{
    if (arguments.size() != parameters.size())
        throw Error(phrase("The kernel has {} parameters, and the launch gives {} arguments.", parameters.size(),
                           arguments.size()));
    std::vector<std::byte> bytes;
    for (size_t at = 0; at < arguments.size(); ++at) {
        const std::vector<std::byte> &argument = arguments[at];
        if (argument.size() != parameters[at].bytes)
            throw Error(phrase("Argument {} has {} bytes, and its parameter has {}.", at + 1, argument.size(),
                               parameters[at].bytes));
        bytes.resize(parameters[at].offset);
        bytes.insert(bytes.end(), argument.begin(), argument.end());
    }
    return bytes;
}

uint32_t Program::endOfFunction(uint32_t op) const
{
    const ptx::Function *function = ops[op].function;
    while (op < ops.size() && ops[op].function == function)
        ++op;
    return op;
}

} // namespace wg::cpu
