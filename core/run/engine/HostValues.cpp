#include "core/run/engine/HostValues.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/cpu/CpuDevice.h"
#include "core/lab/Contents.h"
#include "core/os/Parallel.h"
#include "core/os/Process.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wg::run {
namespace {

bool isAllPoison(std::span<const std::byte> bytes)
{
    return bytes.empty() || (bytes[0] == buffer::poison && os::equalBytes(bytes.subspan(1), bytes.data()));
}

/// The user wrote a formula, and knows nothing of the threads that compute it.
std::string helperMistake(const lab::Plan &plan, const Finding &fault)
{
    const std::optional<size_t> buffer = plan.findBuffer(fault.buffer);
    if (fault.kind != FindingKind::OutOfBounds || !buffer || !fault.index)
        return fault.message;
    return phrase("This line reads element {} of {}, which has {} elements.", *fault.index, fault.buffer,
                  plan.buffers[*buffer].layout.count());
}

/// The type that a number has in C++.
buffer::Scalar hostScalar(const buffer::Number &number)
{
    if (std::holds_alternative<double>(number))
        return buffer::Scalar::F64;
    if (buffer::fits(buffer::Scalar::I32, number))
        return buffer::Scalar::I32;
    return buffer::fits(buffer::Scalar::I64, number) ? buffer::Scalar::I64 : buffer::Scalar::U64;
}

std::string hostType(const lab::Plan &plan, const lab::Argument &argument)
{
    switch (argument.kind) {
    case lab::Argument::Kind::Buffer: return plan.buffers[argument.buffer].layout.type.name + " *";
    case lab::Argument::Kind::Number: return std::string(buffer::name(hostScalar(argument.number)));
    case lab::Argument::Kind::Null: return "decltype(nullptr)";
    default:
        throw Error(phrase("A host function's argument is a buffer or a number."), argument.part.line,
                    argument.part.column);
    }
}

} // namespace

HostValues::HostValues(const lab::Plan &plan, const HelperBuild &helpers, MemoryPool &pool, os::Memory::Sharing sharing,
                       const device::LaunchControl &control)
    : before(plan.buffers.size()), expected(plan.buffers.size()), m_plan(plan), m_helpers(helpers), m_pool(pool),
      m_sharing(sharing), m_control(control)
{}

Block HostValues::allocate(size_t buffer)
{
    return m_pool.take(m_plan.buffers[buffer].layout.bytes(), m_sharing);
}

Block HostValues::copyOfBefore(size_t buffer)
{
    Block block = allocate(buffer);
    if (before[buffer])
        os::copyBytes(block->bytes(), before[buffer]->data());
    else
        os::fillBytes(block->bytes(), buffer::poison);
    return block;
}

bool HostValues::equalsBefore(size_t buffer, const os::Memory &values) const
{
    return before[buffer] ? os::equalBytes(values.bytes(), before[buffer]->data()) : isAllPoison(values.bytes());
}

void HostValues::fill()
{
    for (size_t i = 0; i < m_plan.buffers.size(); ++i) {
        const lab::Buffer &buffer = m_plan.buffers[i];
        if (!buffer.isInitialized() || buffer.source == lab::Buffer::Source::Helper)
            continue;
        before[i] = allocate(i);
        lab::fillBuffer(m_plan, buffer, before[i]->data());
    }
    runHelpers(true);
}

void HostValues::expect()
{
    for (const lab::Expectation &expectation : m_plan.expectations) {
        if (expectation.path.empty())
            continue;
        expected[expectation.buffer] = allocate(expectation.buffer);
        lab::readExpected(m_plan, expectation, expected[expectation.buffer]->data());
    }
    runHelpers(false);
}

void HostValues::runHelpers(bool fills)
{
    if (std::ranges::count(m_helpers.kernels, fills, &lab::HelperKernel::isFill) == 0)
        return;
    cpu::CpuDevice device(uint64_t{1} << 30);
    const std::unique_ptr<device::Module> module = device.load(m_helpers.code->ptx);

    for (const lab::HelperKernel &kernel : m_helpers.kernels) {
        if (kernel.isFill != fills)
            continue;
        device::Launch launch{.kernelSymbol = kernel.symbol, .grid = kernel.grid, .block = kernel.block};
        std::vector<std::pair<Block, device::Address>> adopted;
        const auto pass = [&](size_t index, const Block &block) {
            const lab::Buffer &buffer = m_plan.buffers[index];
            const device::Address address = device.adopt(block->bytes(), buffer.name, buffer.layout.type.bytes);
            adopted.emplace_back(block, address);
            std::memcpy(launch.arguments.emplace_back(sizeof address).data(), &address, sizeof address);
        };
        const Block output = allocate(kernel.buffer);
        // A struct's padding is never stored, and must be the same in every run.
        if (m_plan.buffers[kernel.buffer].layout.type.isStruct)
            os::fillBytes(output->bytes(), std::byte{0});
        pass(kernel.buffer, output);
        for (const size_t input : kernel.inputs)
            pass(input, before[input] ? before[input] : copyOfBefore(input));

        std::optional<Finding> fault = device.launch(*module, launch, m_control).fault;
        if (fault && fault->kind == FindingKind::Timeout) {
            fault->line = kernel.line;
            throw Interrupted{fault};
        }
        if (fault) {
            const std::string &name = m_plan.buffers[kernel.buffer].name;
            throw Error(sentences({fills ? phrase("The fill of {} cannot be computed.", name)
                                         : phrase("The expected values of {} cannot be computed.", name),
                                   helperMistake(m_plan, *fault)}),
                        kernel.line);
        }
        for (const auto &[block, address] : adopted)
            device.release(address);
        (fills ? before : expected)[kernel.buffer] = output;
    }
}

double HostValues::callHost(host::HostFunctions &functions, const ProgressSink &progress, std::string &output)
{
    std::vector<Block> copies(m_plan.buffers.size());
    double milliseconds = 0;
    for (size_t index = 0; index < m_plan.hostCalls.size(); ++index) {
        const lab::HostCall &call = m_plan.hostCalls[index];
        std::vector<uint64_t> values(call.arguments.size());
        std::vector<void *> pointers;
        for (const lab::Argument &argument : call.arguments) {
            uint64_t &value = values[pointers.size()];
            pointers.push_back(&value);
            if (argument.kind == lab::Argument::Kind::Number)
                buffer::store(hostScalar(argument.number), reinterpret_cast<std::byte *>(&value), argument.number);
            if (argument.kind != lab::Argument::Kind::Buffer)
                continue;
            Block &copy = copies[argument.buffer];
            if (!copy)
                copy = copyOfBefore(argument.buffer);
            value = uintptr_t(copy->data()) + argument.offset * m_plan.buffers[argument.buffer].layout.type.bytes;
        }
        progress({.stage = Progress::Stage::HostCode, .line = call.line});
        os::OutputCapture capture;
        milliseconds += functions.call(index, pointers);
        appendOutput(output, capture.take());
    }
    for (size_t i = 0; i < copies.size(); ++i) {
        if (copies[i] && !expected[i] && !equalsBefore(i, *copies[i]))
            expected[i] = copies[i];
    }
    return milliseconds;
}

host::Request hostRequest(const Build &build)
{
    host::Request request{build.request.source, build.request.path, build.plan.options};
    for (const lab::HostCall &call : build.plan.hostCalls) {
        request.calls.push_back({.function = call.function, .line = call.line});
        for (const lab::Argument &argument : call.arguments)
            request.calls.back().argumentTypes.push_back(hostType(build.plan, argument));
    }
    return request;
}

void appendOutput(std::string &output, std::string_view more)
{
    if (output.size() > maxOutputBytes)
        return;
    output += more.substr(0, maxOutputBytes + 1 - output.size());
    if (output.size() > maxOutputBytes)
        output.replace(maxOutputBytes, 1,
                       "\n[" + phrase("Only the first {} of output is kept.", formatBytes(maxOutputBytes)) + "]\n");
}

} // namespace wg::run
