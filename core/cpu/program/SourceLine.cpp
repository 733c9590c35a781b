#include "core/cpu/program/SourceLine.h"

#include "core/cpu/program/Program.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu {

SourceLine sourceLineOf(const Program &program, const ptx::Instruction &instruction)
{
    const std::vector<ptx::Instruction> &body = program.kernel->body;
    const auto placed =
        std::find_if(body.begin(), body.end(), [](const auto &each) { return each.outermost.file != 0; });
    const int kernelFile = placed == body.end() ? 0 : placed->outermost.file;
    const bool isOwn = instruction.location.file == kernelFile && instruction.location.line != 0;
    const ptx::Location &place = isOwn ? instruction.location : instruction.outermost;
    const bool named = place.file > 1 && size_t(place.file) < program.module->files.size();
    return {named ? program.module->files[place.file] : std::string(), place.line};
}

SourceLine sourceLineOf(const Program &program, const Op &op)
{
    for (const size_t step : {size_t(-1), size_t{1}})
        for (size_t at = program.indexOf(op); at < program.ops.size() && program.ops[at].function == op.function;
             at += step)
            if (const ptx::Instruction *instruction = program.ops[at].instruction)
                if (SourceLine place = sourceLineOf(program, *instruction); place.line != 0)
                    return place;
    return {};
}

} // namespace wg::cpu
