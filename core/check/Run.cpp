#include "core/check/Run.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/check/CheckedLaunch.h"

#include <algorithm>
#include <utility>

namespace wg::check {
namespace {

/// These three are multiples of a launch's budget.
constexpr uint64_t budgetsForRepeats = 3;
constexpr uint64_t budgetsForRun = 8;
constexpr uint64_t budgetsForCatchingUp = 40;
constexpr uint64_t workOfLaunch = 200'000;
constexpr uint64_t blocksToCatchUpAtOnce = 1 << 20;

} // namespace

using device::Address;

Checker::Run::Run(Options options) : device(options.memoryBytes), m_options(std::move(options)) {}

std::pair<Array &, uint64_t> Checker::Run::find(Address address)
{
    const cpu::Region *region = device.regionAt(address);
    if (!region)
        throw Error(phrase("The pointer is not into an allocation of the device."));
    return {arrays[region->address], address - region->address};
}

// The array keeps its name, so that a later use can be told in the user's terms.
void Checker::Run::release(Address address)
{
    if (!m_putOff.empty()) {
        m_releases.push_back(address);
        return;
    }
    device.release(address);
    arrays[address] = {.name = arrays[address].name};
}

device::LaunchResult Checker::Run::launch(const std::shared_ptr<CheckedCode> &code, const device::Launch &launch,
                                          const device::LaunchControl &control)
{
    const int number = m_launches++;
    m_blocks += double(launch.grid.volume());
    m_lastControl = {control.stop, control.deadline, control.patience};
    const bool samples = !m_options.checksAllBlocks;
    if (samples && m_work / budgetsForRun >= m_options.budget)
        giveUp();
    if (m_isLost)
        return {};
    try {
        Job job{code, &code->kernel(launch.kernelSymbol, m_options.headers), launch, BlockOrder(launch.grid, true),
                number};
        const auto [known, isNew] =
            m_workPerBlock.try_emplace({launch.kernelSymbol, launch.grid.volume(), launch.block.volume()});
        if (samples && !isNew && m_work / budgetsForRepeats >= m_options.budget) {
            putOff(std::move(job), known->second);
            return {};
        }
        const device::LaunchResult earlier = catchUp(control);
        return m_isLost ? earlier : check(std::move(job), control, known->second);
    } catch (...) {
        giveUp();
        throw;
    }
}

device::LaunchResult Checker::Run::check(Job job, const device::LaunchControl &control, uint64_t &workPerBlock)
{
    findUsage(job);
    for (auto &[address, array] : arrays)
        array.beginLaunch(array.usage);
    const Scene scene{*job.kernel, job.code->names(), job.launch, arrays, m_options.source};
    CheckedLaunch checked(device, scene, arrays,
                          m_options.checksAllBlocks ? std::nullopt : std::optional(m_options.budget));
    CheckedLaunch::Outcome outcome = checked.run(control);
    job.blocks = checked.rest();
    settleArrays(job.blocks.left() == 0 && outcome.findings.empty());

    for (Finding &finding : outcome.findings)
        add(std::move(finding), job.number);
    if (outcome.unfinished) {
        unfinished = outcome.unfinished;
        unfinished->launch = job.number;
    }
    m_work += outcome.work + workOfLaunch;
    m_checkedBlocks += double(outcome.checkedBlocks);
    workPerBlock = outcome.work / job.blocks.taken();
    if (outcome.wasCutShort)
        giveUp();
    else if (job.blocks.left() != 0)
        putOff(std::move(job), workPerBlock);
    return outcome.result;
}

void Checker::Run::findUsage(const Job &job)
{
    const Kernel &kernel = *job.kernel;
    std::unordered_map<Address, Sources> sources;
    for (size_t at = 0; at < job.launch.arguments.size(); ++at) {
        const std::vector<std::byte> &argument = job.launch.arguments[at];
        for (size_t offset = 0; offset + sizeof(Address) <= argument.size(); offset += sizeof(Address)) {
            Address address = 0;
            std::memcpy(&address, &argument[offset], sizeof address);
            const cpu::Region *region = device.regionAt(address);
            if (!region)
                continue;
            sources[region->address] |= Pointers::ofParameter(at);
            Layout &layout = arrays[region->address].layout;
            Layout typed = job.code->names().layoutBehind(*kernel.program->kernel, at);
            layout.elementBytes = layout.elementBytes ? layout.elementBytes : typed.elementBytes;
            if (typed.elementBytes && (address - region->address) % typed.elementBytes == 0)
                layout.significant = std::move(typed.significant);
        }
    }
    const Usage throughMemory = kernel.usageOf(0);
    for (auto &[address, array] : arrays) {
        const auto passed = sources.find(address);
        const Sources own = (passed == sources.end() ? 0 : passed->second) | kernel.pointers.ofVariable(array.symbol);
        array.usage = own ? kernel.usageOf(own) : throughMemory;
    }
}

/// Where blocks went unseen, or went wrong, nothing that they may have written counts as uninitialised.
void Checker::Run::settleArrays(bool sawAllWrites)
{
    for (auto &[address, array] : arrays) {
        array.history.reset();
        if (array.usage.roles & ~readRoles && (!sawAllWrites || array.set.isFilled()))
            array.set.markAll();
    }
}

void Checker::Run::putOff(Job job, uint64_t workPerBlock)
{
    m_workPutOff += double(job.blocks.left()) * double(workPerBlock) + workOfLaunch;
    if (m_workPutOff > double(m_options.budget) * budgetsForCatchingUp)
        giveUp();
    else
        m_putOff.push_back(std::move(job));
}

bool Checker::Run::catchUp()
{
    catchUp(m_lastControl);
    return !m_isLost;
}

device::LaunchResult Checker::Run::catchUp(const device::LaunchControl &control)
{
    device::LaunchResult result;
    for (Job &job : std::exchange(m_putOff, {})) {
        findUsage(job);
        settleArrays(false);
        const bool isWhole = job.blocks.taken() == 0;
        for (bool isDone = m_isLost; !isDone; isDone = m_isLost || isWhole || job.blocks.left() == 0) {
            const std::vector<uint64_t> blocks = job.blocks.take(isWhole ? 0 : blocksToCatchUpAtOnce);
            result = device.observe(job.kernel->program, job.launch, control, {.blocks = blocks});
            if (result.fault)
                placeInUsersCode(*result.fault, job);
            if (result.fault && (findings.empty() || result.fault->kind == FindingKind::Timeout))
                add(*result.fault, job.number);
            m_isLost = result.fault || result.cancelled;
        }
    }
    for (const Address address : std::exchange(m_releases, {}))
        release(address);
    return result;
}

/// Nobody has followed the calls of an unobserved block, so it runs again, watched. It has changed the buffers by then:
/// if it does not fail in the same way, the kernel's own line has to do.
void Checker::Run::placeInUsersCode(Finding &fault, const Job &job)
{
    const Kernel &kernel = *job.kernel;
    const auto isInItsFile = [&](const OpFacts &facts) {
        return facts.place && kernel.program->module->files[facts.place.file] == fault.file;
    };
    if (fault.line != 0 && (fault.file.empty() || std::ranges::any_of(kernel.facts, isInItsFile)))
        return;
    const Scene scene{kernel, job.code->names(), job.launch, arrays, m_options.source};
    std::vector<Finding> again;
    if (fault.thread && fault.kind != FindingKind::Timeout && !kernel.program->synchronisesGrid) {
        for (auto &[address, array] : arrays)
            array.beginLaunch(array.usage);
        again = CheckedLaunch(device, scene, arrays, m_options.budget)
                    .runOnly(job.launch.grid.indexOf(fault.thread->block), m_lastControl)
                    .findings;
        settleArrays(false);
    }
    const auto same = std::ranges::find(again, fault.kind, &Finding::kind);
    const Finding placed =
        same != again.end() ? *same : scene.findingFor(fault.kind, {.site = kernel.program->entry}, {});
    fault.file = placed.file;
    fault.line = placed.line;
    fault.otherLine = placed.otherLine;
}

void Checker::Run::add(Finding finding, int launch)
{
    const auto same = std::ranges::find_if(findings, [&](const Finding &known) {
        return known.kind == finding.kind && known.file == finding.file && known.launch != launch &&
               std::minmax(known.line, known.otherLine) == std::minmax(finding.line, finding.otherLine);
    });
    finding.launch = launch;
    if (same == findings.end()) {
        findings.push_back(std::move(finding));
        return;
    }
    const std::string again = phrase("Later launches do the same.");
    same->count += finding.count;
    if (!same->message.ends_with(again))
        same->message = sentences({same->message, again});
}

void Checker::Run::giveUp()
{
    m_isLost = true;
    m_putOff.clear();
}

} // namespace wg::check
