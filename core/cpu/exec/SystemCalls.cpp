#include "core/cpu/exec/SystemCalls.h"

#include "core/base/Phrase.h"
#include "core/cpu/exec/MemoryUnit.h"
#include "core/cpu/isa/Printf.h"
#include "core/cpu/memory/Memory.h"

namespace wg::cpu {
namespace {

/// One thread's call.
struct SystemCall {
    GangState &gang;
    const MemoryUnit &memory;
    const Op &op;
    unsigned lane;

    uint64_t argument(size_t index) const { return gang.registers.lane(op.inputs[index], lane); }

    std::string stringAt(uint64_t address) const
    {
        std::string text;
        for (std::byte each{}; text.size() <= LaunchState::maxOutputBytes; text += char(each)) {
            if (!memory.peek(address + text.size(), lane, {&each, 1}))
                gang.fail(FindingKind::OutOfBounds, op, lane,
                          phrase("{} prints a string that runs past the end of its array, or is in none.",
                                 gang.nameOf(lane)));
            if (each == std::byte{0})
                break;
        }
        return text;
    }

    uint64_t print() const
    {
        if (!gang.launch->acceptsOutput() || argument(0) == 0)
            return uint32_t(-1);
        // With fewer arguments than its format names, printf shows zeros, where a GPU shows whatever follows.
        const auto read = [&](uint32_t offset, uint32_t bytes) {
            uint64_t value = 0;
            memory.peek(argument(1) + offset, lane, {reinterpret_cast<std::byte *>(&value), bytes});
            return value;
        };
        const isa::Printed printed =
            isa::formatPrintf(stringAt(argument(0)), {read, [&](uint64_t address) { return stringAt(address); }});
        gang.launch->print(gang.threadOf(lane).block, printed.text);
        return uint32_t(printed.argumentCount);
    }

    [[noreturn]] void failAssertion() const
    {
        Finding finding =
            gang.findingAt(FindingKind::Assert, op, lane,
                           phrase("{} fails the assertion `{}`.", gang.nameOf(lane), stringAt(argument(0))));
        finding.count = gang.active().mask.count();
        throw Fault{std::move(finding)};
    }

    uint64_t allocate() const
    {
        const Region *region = gang.launch->memory.heapAllocate(argument(0));
        if (region && gang.observer)
            gang.observer->allocated(*region);
        return region ? region->address : 0;
    }

    uint64_t release() const
    {
        const uint64_t address = argument(0);
        const Region *region = gang.launch->memory.find(address);
        if (gang.observer && region && region->origin == Region::Origin::Heap && !region->freed)
            gang.observer->freed(*region);
        if (address != 0 && !gang.launch->memory.heapFree(address))
            gang.fail(FindingKind::DeviceFault, op, lane,
                      region && region->freed
                          ? phrase("{} frees memory that has already been freed.", gang.nameOf(lane))
                          : phrase("{} frees a pointer that no malloc in a kernel returned.", gang.nameOf(lane)));
        return 0;
    }
};

} // namespace

void callSystem(GangState &gang, const MemoryUnit &memory, const Op &op)
{
    void *results = gang.registers.scratch(0);
    gang.active().mask.forEach([&](unsigned lane) {
        const SystemCall call{gang, memory, op, lane};
        if (op.kind == OpKind::Assert)
            call.failAssertion();
        const uint64_t result = op.kind == OpKind::Printf   ? call.print()
                                : op.kind == OpKind::Malloc ? call.allocate()
                                                            : call.release();
        if (!op.outputs.empty())
            writeLane(results, gang.registers.width(op.outputs[0]), lane, result);
    });
    if (!op.outputs.empty())
        gang.assign(op.outputs[0], results);
}

} // namespace wg::cpu
