#include "core/replay/engine/Stage.h"

#include "core/base/Phrase.h"
#include "core/compile/Types.h"
#include "core/os/Memory.h"
#include "core/replay/Words.h"
#include "core/run/Types.h"

#include <fmt/core.h>

#include <algorithm>

namespace wg::replay {
namespace {

/// As the source would spell it, or the start of that.
std::string stringLiteral(std::string_view text)
{
    constexpr size_t maxShown = 32;
    std::string spelled = "\"";
    for (const char each : text.substr(0, maxShown)) {
        if (each == '\n' || each == '"' || each == '\\')
            spelled += {'\\', each == '\n' ? 'n' : each};
        else
            spelled += each >= ' ' && each <= '~' ? std::string(1, each) : fmt::format("\\{:03o}", uint8_t(each));
    }
    return spelled + (text.size() > maxShown ? "…\"" : "\"");
}

} // namespace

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

void Stage::play(Director director, int first)
{
    m_director = std::move(director);
    m_first = first;
    m_recapped = m_scenario.beforeLaunch.launch <= first ? m_scenario.beforeLaunch.launch : 0;
    m_scenario.play(*this);
    m_director = nullptr;
}

void Stage::playTo(int launch, const std::function<void(Take &)> &direct)
{
    bool isReached = false;
    play(
        [&](Take &take) {
            isReached = take.index() == launch;
            if (isReached)
                direct(take);
            return false;
        },
        launch);
    if (!isReached && m_fault)
        throw Error(phrase("Launch {} is never reached, because launch {} fails. {}", launch, m_fault->launch,
                           m_fault->message),
                    m_fault->line);
    if (!isReached)
        throw Error(phrase("There is no launch {}: the run makes {}, and they count from 0.", launch,
                           m_scenario.launchCount()));
}

void Stage::playTo(const Thread &thread, const std::function<void(Take &)> &direct)
{
    playTo(thread.launch, [&](Take &take) {
        take.requireThread(thread.id);
        direct(take);
    });
}

void Stage::save(Recap &recap, uint64_t block) const
{
    constexpr uint64_t maxBytes = 256 << 20;
    std::vector<const cpu::Region *> regions;
    uint64_t bytes = 0;
    for (const auto &[address, array] : m_arrays)
        if (const cpu::Region *region = regionAt(address); region && !region->freed)
            bytes += regions.emplace_back(region)->bytes;
    if (bytes > maxBytes || m_hasUsedHeap)
        return;
    recap = {m_take->index(), block};
    for (const cpu::Region *region : regions)
        recap.contents[region->address].assign(region->data, region->data + region->bytes);
}

void Stage::restore(const Recap &recap) const
{
    for (const auto &[address, contents] : recap.contents)
        std::ranges::copy(contents, regionAt(address)->data);
}

void Stage::advanceToBlock(uint64_t block, const std::function<void()> &runEarlierBlocks)
{
    Recap &recap = m_scenario.beforeBlock;
    if (recap.launch == m_take->index() && recap.block == block)
        return restore(recap);
    runEarlierBlocks();
    if (!m_take->fault())
        save(recap, block);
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
    m_current->source = m_scenario.sourceOf(image);
    m_current->file = m_scenario.fileOf(image);
    for (size_t index = 0; index < debugInfo().variables.size(); ++index) {
        const ptx::Variable &variable = m_current->names->module().variables[index];
        if (const auto range =
                variable.space == ptx::Space::Shared ? std::nullopt : module->variable(std::string(variable.name)))
            describeVariable(variable, debugInfo().variables[index], *range);
    }
    return module;
}

void Stage::describeVariable(const ptx::Variable &variable, const ptx::DebugVariable &described, device::Range range)
{
    const bool isString = variable.name.starts_with("$str");
    const std::string name =
        isString ? stringLiteral({reinterpret_cast<const char *>(regionAt(range.address)->data), range.bytes - 1})
                 : described.name;
    describe(range.address,
             {.name = name,
              .finalName = name,
              .layout = layoutOfVariable(debugInfo(), described.type, range.bytes, byteSize(variable.type)),
              .symbol = std::string(variable.name),
              .isHidden = variable.name.starts_with("__") && described.type == 0});
}

device::LaunchResult Stage::launch(device::Module &module, const device::Launch &launch,
                                   const device::LaunchControl &control)
{
    aboutToLaunch();
    m_current = &m_loaded.at(&module);
    m_take = std::make_unique<Take>(*this, m_launches++, module, launch, control);
    const int index = m_take->index();
    if (index < m_recapped)
        return {};
    if (index == m_recapped && index > 0)
        restore(m_scenario.beforeLaunch);
    if (index == m_first && index > m_recapped)
        save(m_scenario.beforeLaunch, 0);
    m_hasUsedHeap |= m_take->kernel().usesHeap;
    const bool goesOn = index < m_first ? m_take->runUnwatched() : m_director(*m_take);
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
