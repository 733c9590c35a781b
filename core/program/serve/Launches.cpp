#include "core/base/Phrase.h"
#include "core/device/Limits.h"
#include "core/gpu/Faults.h"
#include "core/gpu/Occupancy.h"
#include "core/program/Unsupported.h"
#include "core/program/serve/Session.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wg::program {
namespace {

constexpr size_t maxPendingOutput = 2 << 20;

/// Where a parameter has pointers.
std::vector<uint32_t> pointerOffsets(const compile::Parameter &parameter)
{
    std::vector<uint32_t> offsets(parameter.isPointer ? 1 : 0);
    for (const compile::Field &field : parameter.isPointer ? std::vector<compile::Field>() : parameter.type.fields) {
        if (field.scalar == compile::Scalar::Pointer && field.offset + sizeof(uint64_t) <= parameter.bytes)
            offsets.push_back(field.offset);
    }
    return offsets;
}

Status statusOf(const Finding &fault)
{
    switch (fault.kind) {
    case FindingKind::Assert: return Status::Assert;
    case FindingKind::Misaligned: return Status::MisalignedAddress;
    case FindingKind::OutOfBounds: return Status::IllegalAddress;
    default:
        return fault.message.starts_with(gpu::illegalAddressMessage()) ? Status::IllegalAddress : Status::LaunchFailure;
    }
}

} // namespace

Session::KnownKernel &Session::findKernel(const Call &call)
{
    load();
    const uint64_t unit = call.values[0];
    const std::string tag = call.data.substr(0, call.data.find('\0'));
    if (const auto known = m_kernels.find({unit, tag}); known != m_kernels.end())
        return known->second;
    const bool isKnown = unit < m_program.units.size() && m_program.units[unit].kernels.contains(tag);
    const compile::Kernel *kernel = isKnown ? m_program.units[unit].kernels.at(tag) : nullptr;
    if (!kernel)
        throw Refusal{Status::InvalidDeviceFunction,
                      phrase("That is not a __global__ function that was compiled for the device.")};
    if (m_stickyError != Status::Success)
        synchronize();
    const uint32_t deviceUnit = m_program.units[unit].deviceUnit;
    device::KernelResources resources = m_modules[deviceUnit]->resources(kernel->symbol);
    resources.registers = std::max(resources.registers, kernel->resources.registers);
    const uint32_t limit = m_device.properties().sharedBytesPerBlock;
    return m_kernels[{unit, tag}] = {deviceUnit, kernel, resources,
                                     limit - std::min(limit, resources.staticSharedBytes)};
}

uint32_t Session::activeBlocks(const KnownKernel &known, uint64_t threads, uint64_t dynamicSharedBytes) const
{
    if (threads == 0 || threads > known.resources.maxThreadsPerBlock || dynamicSharedBytes > known.dynamicSharedLimit)
        return 0;
    return gpu::occupancy(m_device.properties(), uint32_t(threads), std::max(known.resources.registers, 1),
                          uint32_t(dynamicSharedBytes + known.resources.staticSharedBytes))
        .blocks;
}

void Session::checkShape(const KnownKernel &known, const device::Launch &launch, uint64_t sharedBytes) const
{
    const device::Properties &card = m_device.properties();
    const bool lacksRegisters = known.resources.registers * launch.block.volume() > card.registersPerBlock;
    // CUDA 13 changed the code of a shape past the limits. A program gets that of the headers it was built with.
    if (const auto broken = device::brokenLimit(card, {}, launch.grid, launch.block, 0))
        throw Refusal{compile::compilerInfo().major >= 13 ? Status::InvalidValue : Status::InvalidConfiguration,
                      *broken};
    if (const auto broken = device::brokenLimit(card, known.resources, launch.grid, launch.block, 0))
        throw Refusal{lacksRegisters ? Status::LaunchOutOfResources : Status::InvalidValue, *broken};
    if (sharedBytes > known.dynamicSharedLimit) {
        const bool canOptIn = sharedBytes + known.resources.staticSharedBytes <= card.sharedBytesPerBlockOptIn;
        throw Refusal{Status::InvalidValue,
                      phrase("It asks for {} bytes of dynamic shared memory, and this kernel's limit is {}.",
                             sharedBytes, known.dynamicSharedLimit) +
                          (canOptIn ? ' ' + phrase("Raise that with cudaFuncSetAttribute.") : "")};
    }
    const uint64_t resident =
        launch.isCooperative ? uint64_t{activeBlocks(known, launch.block.volume(), sharedBytes)} * card.multiprocessors
                             : UINT64_MAX;
    if (launch.grid.volume() > resident)
        throw Refusal{
            Status::CooperativeLaunchTooLarge,
            phrase("All {} blocks must run at once, and the device holds {}.", launch.grid.volume(), resident)};
}

/// They follow the kernel's name, each after its size; or cudaLaunchKernel's array points at them.
void Session::readArguments(const Call &call, const compile::Kernel &kernel, device::Launch &launch)
{
    std::string_view rest = std::string_view(call.data).substr(call.data.find('\0') + 1);
    const auto take = [&](void *to, uint64_t room, uint64_t bytes) {
        rest.copy(static_cast<char *>(to), std::min(room, bytes));
        rest.remove_prefix(std::min<uint64_t>(bytes, rest.size()));
    };
    for (const compile::Parameter &parameter : kernel.parameters) {
        std::vector<std::byte> &argument = launch.arguments.emplace_back(parameter.bytes);
        uint64_t word = 0;
        if (const uint64_t array = call.values[9]) {
            m_link.read(std::as_writable_bytes(std::span(&word, 1)),
                        array + (launch.arguments.size() - 1) * sizeof word);
            m_link.read(argument, word);
        } else {
            take(&word, sizeof word, sizeof word);
            take(argument.data(), argument.size(), word);
        }
    }
}

/// Returns the memory that the kernel may write. `doubts` are mistakes if it faults: it may never follow them.
std::vector<Block *> Session::bindPointers(const Call &call, const compile::Kernel &kernel, Step &step,
                                           std::vector<Finding> &doubts)
{
    std::vector<Block *> written;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        const compile::Parameter &parameter = kernel.parameters[index];
        const auto subject = [&] {
            const std::string text = call.function.empty() ? call.argument(index) : "";
            return text.empty() ? phrase("Argument {}", index + 1) : text;
        };
        for (const uint32_t offset : pointerOffsets(parameter)) {
            uint64_t address = 0;
            std::byte *slot = step.launch.arguments[index].data() + offset;
            std::memcpy(&address, slot, sizeof address);
            Block *block = m_space.onDevice(address);
            Block *hostSide = block ? nullptr : m_space.onHost(address);
            if (hostSide && hostSide->kind != Block::Kind::Variable) {
                address = m_space.deviceAddress(*(block = hostSide), address);
                std::memcpy(slot, &address, sizeof address);
            }
            if (block) {
                if (!block->isNamedByLaunch && call.function.empty()) {
                    const auto field = std::ranges::find(parameter.type.fields, offset, &compile::Field::offset);
                    m_space.nameAfterArgument(*block, call.argument(index), parameter.isPointer ? "" : field->name);
                }
                if (parameter.isPointer && parameter.type.bytes > 0 && !std::exchange(block->isTypedByKernel, true))
                    block->allocation.element = parameter.type;
                if (!parameter.isConst)
                    written.push_back(block);
                if (block->entry.recorded && std::ranges::count(step.buffers, *block->entry.recorded) == 0)
                    step.buffers.push_back(*block->entry.recorded);
            } else if (address != 0 && m_link.isHostMemory(address)) {
                const std::string message =
                    hostSide
                        ? phrase("{} is a variable of the device, which the host cannot pass by name. Use it in the "
                                 "kernel directly, or pass what cudaGetSymbolAddress gives.",
                                 subject())
                        : (parameter.isPointer
                               ? phrase("{} points to host memory, which {} cannot reach.", subject(), kernel.name)
                               : phrase("{} holds a pointer to host memory, which {} cannot reach.", subject(),
                                        kernel.name)) +
                              ' ' + phrase("Pass a pointer from cudaMalloc, and copy the data there with cudaMemcpy.");
                doubts.push_back({.kind = FindingKind::ApiMisuse,
                                  .file = call.place.file,
                                  .line = call.place.line,
                                  .message = message});
            } else if (const std::string freed = m_space.describeFreed(address);
                       !freed.empty() && parameter.isPointer) {
                m_journal.addMistake(call.place, phrase("The launch passes {}.", freed));
            }
        }
    }
    return written;
}

void Session::doubtShallowCopies(const Call &call, const Step &step, std::vector<Finding> &doubts)
{
    for (const uint32_t index : step.buffers) {
        Block *block = m_space.onDevice(m_outcome.recording.allocations[index].address);
        if (block && m_space.holdsHostPointer(*block)) {
            doubts.push_back(
                {.kind = FindingKind::ApiMisuse,
                 .file = call.place.file,
                 .line = call.place.line,
                 .buffer = block->name(),
                 .message = phrase(
                     "{} holds a pointer to host memory, which {} cannot reach. Copying a pointer does not copy what "
                     "it points to: give that an allocation of its own on the device, and store its address.",
                     block->name(), step.kernel)});
        }
    }
}

void Session::noteFault(const Call &call, Finding fault, uint32_t unit)
{
    fault.launch = int(m_outcome.recording.launches + m_outcome.recording.unrecordedLaunches);
    if (fault.line == 0)
        std::tie(fault.file, fault.line) = std::tie(call.place.file, call.place.line);
    else if (fault.file.empty())
        fault.file = m_program.units[unit].file;
    m_journal.addFinding(fault);
    m_stickyError = statusOf(fault);
    m_hasFailed = true;
    // On a GPU, the program would wait for ever.
    m_isOver = fault.kind == FindingKind::Timeout || fault.kind == FindingKind::Deadlock;
    if (m_device.properties().isGpu)
        m_space.loseDevice();
}

void Session::launch(const Call &call)
{
    if (m_stickyError != Status::Success)
        return;
    const auto extentAt = [&](size_t at) {
        return Dim3{uint32_t(call.values[at]), uint32_t(call.values[at + 1]), uint32_t(call.values[at + 2])};
    };
    const KnownKernel &known = findKernel(call);
    Step step{.kind = Step::Kind::Launch,
              .file = call.place.file,
              .line = call.place.line,
              .unit = known.unit,
              .kernel = known.kernel->name};
    step.launch = {known.kernel->symbol, extentAt(1), extentAt(4), uint32_t(call.values[7]), {}, call.values[10] != 0};
    findHandle(call.values[8], true);
    checkShape(known, step.launch, call.values[7]);
    readArguments(call, *known.kernel, step.launch);
    std::vector<Finding> doubts;
    m_space.lend(call, bindPointers(call, *known.kernel, step, doubts));
    doubtShallowCopies(call, step, doubts);
    checkHostWrites();
    if (!m_options.mayLaunch(m_outcome.recording, step)) {
        m_hasFailed = m_isOver = true;
        return;
    }

    const device::LaunchResult result = m_device.launch(*m_modules[known.unit], step.launch, m_options.control);
    m_kernelOutput.append(result.output, 0, maxPendingOutput - m_kernelOutput.size());
    for (const Finding &doubt : result.fault ? doubts : std::vector<Finding>())
        m_journal.addFinding(doubt);
    if (result.fault)
        noteFault(call, *result.fault, known.unit);
    m_isOver |= result.cancelled;
    step.milliseconds = result.milliseconds;
    m_journal.add(std::move(step));
}

void Session::unconfigured(const Call &call)
{
    // The innermost of the user's frames is the kernel's own host side.
    m_journal.addMistake(m_link.placeOfBacktrace(call, 1),
                         phrase("A kernel is called like a function, so it does not run. Launch it with <<<grid, "
                                "block>>> before its arguments."));
}

void Session::unsupported(const Call &call)
{
    throw Refusal{Status::NotSupported, unsupportedMessage(call.data.c_str())};
}

void Session::allowShared(const Call &call)
{
    KnownKernel &known = findKernel(call);
    const uint64_t limit = m_device.properties().sharedBytesPerBlockOptIn - known.resources.staticSharedBytes;
    if (call.values[1] > limit)
        throw Refusal{Status::InvalidValue,
                      phrase("This kernel can have at most {} bytes of dynamic shared memory.", limit)};
    known.dynamicSharedLimit = call.values[1];
}

void Session::occupancy(const Call &call)
{
    m_link.answer(call.values[1], int32_t(activeBlocks(findKernel(call), call.values[2], call.values[3])));
}

void Session::resources(const Call &call)
{
    const KnownKernel &known = findKernel(call);
    uint64_t constantBytes = 0;
    for (const compile::Variable &variable : m_program.units[known.unit].code->variables)
        constantBytes += variable.isConstant ? variable.bytes : 0;
    m_link.answer(call.values[1], int32_t{known.resources.registers});
    m_link.answer(call.values[2], uint64_t{known.resources.staticSharedBytes});
    m_link.answer(call.values[3], uint64_t{known.resources.localBytes});
    m_link.answer(call.values[4], constantBytes);
    m_link.answer(call.values[5], int32_t(known.resources.maxThreadsPerBlock));
    m_link.answer(call.values[6], int32_t(known.dynamicSharedLimit));
}

} // namespace wg::program
