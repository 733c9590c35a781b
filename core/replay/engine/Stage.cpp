#include "core/replay/engine/Stage.h"

#include "core/compile/Types.h"
#include "core/os/Memory.h"
#include "core/replay/Words.h"
#include "core/run/Types.h"

#include <fmt/core.h>

#include <algorithm>

namespace wg::replay {

buffer::Layout layoutOfVariable(const ptx::DebugInfo &debug, ptx::TypeId type, uint64_t bytes, uint32_t elementBytes)
{
    buffer::Layout layout{run::elementType(compile::describeType(debug, type))};
    if (type == 0 || layout.type.components.empty() || layout.type.bytes == 0) {
        layout.type = buffer::scalarType(elementBytes == 4 ? buffer::Scalar::U32 : buffer::Scalar::U8);
        return {layout.type, {bytes / layout.type.bytes}};
    }
    for (; debug.plain(type).kind == ptx::DebugType::Kind::Array; type = debug.plain(type).target)
        layout.shape.push_back(debug.plain(type).count);
    if (layout.bytes() != bytes || layout.shape.size() > buffer::maxDimensions)
        layout.shape = {bytes / layout.type.bytes};
    return layout;
}

Stage::Stage(Scenario &scenario) : CpuDevice(os::availableMemory()), m_scenario(scenario) {}

Stage::~Stage() = default;

void Stage::play(Director director)
{
    m_director = std::move(director);
    m_scenario.play(*this);
    m_director = nullptr;
}

void Stage::playTo(const Thread &thread, const std::function<void(Take &)> &direct)
{
    bool isReached = false;
    play([&](Take &take) {
        isReached = take.index() == thread.launch;
        if (!isReached)
            return take.runUnwatched();
        take.requireThread(thread.id);
        direct(take);
        return false;
    });
    if (!isReached && m_fault)
        throw Error(fmt::format("Launch {} is never reached, because launch {} fails. {}", thread.launch,
                                m_fault->launch, m_fault->message),
                    m_fault->line);
    if (!isReached)
        throw Error(
            fmt::format("There is no launch {}: the lab makes {}, and they count from 0.", thread.launch, m_launches));
}

void Stage::describe(device::Address address, Array array)
{
    m_arrays[address] = std::move(array);
}

std::unique_ptr<device::Module> Stage::load(std::string_view image)
{
    std::unique_ptr<device::Module> module = CpuDevice::load(image);
    m_current = &m_loaded[module.get()];
    m_current->names = std::make_unique<check::Names>(std::string(image));
    m_current->debug = ptx::readDebugInfo(m_current->names->module());
    for (size_t index = 0; index < m_current->debug.variables.size(); ++index) {
        const ptx::Variable &variable = m_current->names->module().variables[index];
        const ptx::DebugVariable &described = m_current->debug.variables[index];
        const std::string symbol(variable.name);
        if (const auto range = variable.space == ptx::Space::Shared ? std::nullopt : module->variable(symbol))
            describe(range->address, {.name = described.name,
                                      .finalName = described.name,
                                      .layout = layoutOfVariable(m_current->debug, described.type, range->bytes,
                                                                 byteSize(variable.type)),
                                      .symbol = symbol});
    }
    return module;
}

device::LaunchResult Stage::launch(device::Module &module, const device::Launch &launch,
                                   const device::LaunchControl &control)
{
    aboutToLaunch();
    m_current = &m_loaded.at(&module);
    m_take = std::make_unique<Take>(*this, m_launches++, module, launch, control);
    const bool goesOn = m_director(*m_take);
    m_fault = m_take->fault();
    return {.cancelled = !goesOn};
}

const Array *Stage::arrayAt(device::Address address) const
{
    const auto found = m_arrays.find(address);
    return found == m_arrays.end() ? nullptr : &found->second;
}

const cpu::Region *Stage::regionNamed(const std::string &finalName) const
{
    const auto found =
        std::ranges::find_if(m_arrays, [&](const auto &entry) { return entry.second.finalName == finalName; });
    return found == m_arrays.end() ? nullptr : regionAt(found->first);
}

const check::Kernel &Stage::kernel(device::Module &module, const std::string &symbol, bool literal)
{
    std::unique_ptr<check::Kernel> &kernel = m_kernels[{&module, symbol, literal}];
    if (!kernel) {
        const auto frameVariables = [this](const ptx::Function &function) {
            return m_current->names->frameVariables(function);
        };
        kernel = std::make_unique<check::Kernel>(
            lower(module, symbol, {.literal = literal, .frameVariables = frameVariables}), m_scenario.headers());
    }
    return *kernel;
}

} // namespace wg::replay
