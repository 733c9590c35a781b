#include "core/cpu/lower/Lower.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/cpu/lower/Link.h"
#include "core/cpu/lower/Translator.h"
#include "core/cpu/memory/ZeroedBytes.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu {

// Every function keeps its slots and its frame above those of all that it calls, so a call saves nothing.
// The functions of a recursive group share their slots, and have their frames at the bottom of the stack.
std::unique_ptr<Program> lowerKernel(const std::shared_ptr<const ptx::Module> &module,
                                     std::span<const uint64_t> variableAddresses, const std::string &kernelSymbol,
                                     const LoweringOptions &options)
{
    using namespace lower;
    auto program = std::make_unique<Program>();
    program->module = module;
    program->kernel = module->findFunction(kernelSymbol);
    if (!program->kernel || !program->kernel->isKernel || !program->kernel->isDefined)
        throw Error(phrase("There is no kernel {}.", kernelSymbol));

    const CallGraph calls(*module, uint32_t(program->kernel - module->functions.data()));
    const uint32_t firstFixedFrame = calls.hasRecursion() ? recursionStackBytes : 0;
    Symbols symbols(*program, variableAddresses);
    std::vector<AllocatedRoutine> routines(module->functions.size());
    std::vector<uint32_t> frameEnds(routines.size());
    for (const std::vector<uint32_t> &group : calls.groups()) {
        SlotCounts firstSlots{};
        uint32_t frameBase = firstFixedFrame;
        const auto stayAbove = [&](uint32_t function) {
            frameBase = std::max(frameBase, frameEnds[function]);
            for (size_t width = 0; width < firstSlots.size(); ++width)
                firstSlots[width] = std::max(firstSlots[width], routines[function].allocation.persistentEnd[width]);
        };
        for (const uint32_t function : group)
            for (const uint32_t callee : calls.callees(function))
                stayAbove(callee);

        for (const uint32_t function : group) {
            auto &[routine, allocation] = routines[function];
            const bool isRecursive = calls.isRecursive(function);
            routine.function = &module->functions[function];
            Translator(symbols, calls, routine, isRecursive ? std::nullopt : std::optional(frameBase), options)
                .translate();
            arrangeBlocks(routine, options.literal);
            markUndefined(routine);
            if (!options.literal)
                simplify(routine);
            while (options.forSpeed && flattenBranches(routine, symbols)) {
                arrangeBlocks(routine, false);
                simplify(routine);
            }
            if (options.forSpeed)
                markUnseenNanBits(routine);
            if (isRecursive)
                makeReentrant(routine, symbols, [&](uint32_t callee) { return calls.inOneGroup(function, callee); });
            allocation = allocateSlots(routine, firstSlots, options.literal);
            program->stackBytes = frameEnds[function] = frameBase + (isRecursive ? 0 : routine.frameBytes);
        }
        // Whoever calls into the group can reach all of it.
        std::for_each(group.begin(), group.end(), stayAbove);
        for (const uint32_t function : group)
            routines[function].allocation.persistentEnd = firstSlots;
    }
    program->localRegions.front().bytes = program->stackBytes;
    symbols.finishShared();
    link(*program, calls, routines);
    return program;
}

} // namespace wg::cpu
