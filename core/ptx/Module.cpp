#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::ptx {

bool Instruction::has(std::string_view modifier) const
{
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

const Function *Module::findFunction(std::string_view name) const
{
    const auto found = std::find_if(functions.begin(), functions.end(),
                                    [&](const Function &function) { return function.name == name; });
    return found == functions.end() ? nullptr : &*found;
}

} // namespace wg::ptx
