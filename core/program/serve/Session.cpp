#include "core/program/serve/Session.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/compile/scan/Tokens.h"

#include <algorithm>
#include <utility>

namespace wg::program {
namespace {

constexpr size_t maxFailures = 100;

os::Child::Command commandFor(const Program &program, const ExecuteOptions &options)
{
    const std::string &path = program.units[0].request.path;
    const std::string file = path.substr(path.rfind('/') + 1);
    os::Child::Command command{program.executable.path, options.arguments,
                               options.folder,          options.input,
                               wgChannelFile,           program.readsInput ? options.moreInput : nullptr};
    command.arguments.insert(command.arguments.begin(),
                             "./" + (file.empty() ? "a.out" : file.substr(0, file.rfind('.'))));
    return command;
}

} // namespace

Session::Session(const Program &program, device::Device &device, const ExecuteOptions &options, Outcome &outcome)
    : m_program(program), m_device(device), m_options(options), m_outcome(outcome), m_journal(outcome, options),
      m_child(commandFor(program, options),
              [this](std::string_view text, bool isError) {
                  m_options.onOutput(text, isError);
                  watchForWait();
              }),
      m_link(program, m_child), m_space(device, m_link, m_journal)
{
    for (const Unit &unit : program.units)
        outcome.recording.units.push_back(unit.code ? unit.request : compile::Request());
}

void Session::run()
{
    using Clock = std::chrono::steady_clock;
    using Received = os::Child::Received;
    os::Child::Deadline deadline = m_options.control.deadline;
    bool isInterrupted = false;
    for (Call call; !m_isOver;) {
        const Clock::time_point start = Clock::now();
        const Received received = m_link.nextCall(call, deadline);
        m_clock += std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        if (received == Received::TimedOut && !std::exchange(isInterrupted, true)) {
            // It answers with a crash, which tells where it was.
            m_child.interrupt();
            deadline = Clock::now() + std::chrono::milliseconds(300);
        } else if (received == Received::TimedOut) {
            crash({.values = {uint64_t(WgCrash::Interrupted)}});
        } else if (received == Received::Closed) {
            break;
        } else {
            setWaiting(false);
            try {
                m_link.finishCall(serve(call));
            } catch (const Hangup &) {
                // The next call, if there is one, says why.
            }
        }
    }
    conclude(m_child.finish(m_isOver));
}

void Session::watchForWait()
{
    const auto now = std::chrono::steady_clock::now();
    if (!m_program.readsInput || !m_options.moreInput || now - m_lastLook < std::chrono::milliseconds(250))
        return;
    m_lastLook = now;
    const auto before = std::exchange(m_processorTime, m_child.processorTime());
    setWaiting(before && before == m_processorTime);
}

void Session::setWaiting(bool isWaiting)
{
    if (std::exchange(m_isWaiting, isWaiting) != isWaiting)
        m_options.onWait(isWaiting);
}

Status Session::serve(const Call &call)
{
    // clang-format off
    static const std::unordered_map<std::string_view, Operation> operations = {
        {"lastError", {&Session::lastError, false}}, {"reset", {&Session::reset, false}},
        {"exit", {&Session::exit, false}}, {"line", {&Session::line, false}},
        {"register", {&Session::registerVariable, false}}, {"capture", {&Session::capture, false}},
        {"crash", {&Session::crash, false}}, {"assert", {&Session::failAssertion, false}},
        {"touch", {&Session::touch, false}}, {"unconfigured", {&Session::unconfigured, false}},
        {"hostFree", {&Session::hostFree, false}}, {"useVariable", {&Session::useVariable, false}},
        {"flags", {&Session::flags, true}}, {"unsupported", {&Session::unsupported, false}},
        {"device", {&Session::device, false}}, {"attribute", {&Session::attribute, false}},
        {"limit", {&Session::limit, true}}, {"memory", {&Session::memory, true}},
        {"allocate", {&Session::allocate, true}}, {"allocatePitched", {&Session::allocatePitched, true}},
        {"allocateManaged", {&Session::allocateManaged, true}}, {"free", {&Session::free, true}},
        {"pin", {&Session::pin, true}}, {"unpin", {&Session::unpin, true}},
        {"devicePointer", {&Session::devicePointer, true}}, {"pointerType", {&Session::pointerType, true}},
        {"symbol", {&Session::symbol, true}}, {"copy", {&Session::copy, true}},
        {"copySymbol", {&Session::copySymbol, true}}, {"fill", {&Session::fill, true}},
        {"launch", {&Session::launch, true}}, {"allowShared", {&Session::allowShared, true}},
        {"occupancy", {&Session::occupancy, true}}, {"resources", {&Session::resources, true}},
        {"create", {&Session::create, true}}, {"destroy", {&Session::destroy, true}},
        {"wait", {&Session::wait, true}}, {"order", {&Session::order, true}},
        {"record", {&Session::record, true}}, {"elapsed", {&Session::elapsed, true}},
    };
    // clang-format on
    const auto found = operations.find(call.operation);
    if (found == operations.end())
        return Status::InvalidValue;
    // Any other call may wait for the device, or write its answer to pinned memory.
    if (!compile::Token{.text = call.operation}.isOneOf(
            {"copy", "launch", "record", "order", "lastError", "line", "touch"}))
        m_space.releaseDownloads();
    const Status previous = m_lastError;
    try {
        if (found->second.needsDevice && m_isFaultSeen)
            throw Refusal{m_stickyError};
        (this->*found->second.serve)(call);
    } catch (const Refusal &refusal) {
        if (!refusal.reason.empty())
            noteFailure(call, refusal);
        return m_lastError = refusal.status;
    }
    if (call.operation == "lastError")
        return m_isFaultSeen ? m_stickyError : previous;
    return Status::Success;
}

bool Session::isUnchecked(const Call &call) const
{
    return call.function.empty() || std::ranges::any_of(m_program.units, [&](const Unit &unit) {
               return std::ranges::count(unit.uncheckedCalls,
                                         std::tuple(call.place.file, call.place.line, call.function)) > 0;
           });
}

void Session::noteFailure(const Call &call, const Refusal &refusal)
{
    auto same = std::ranges::find_if(m_failures, [&](const Failure &failure) {
        return failure.finding.line == call.place.line && failure.finding.file == call.place.file;
    });
    if (same == m_failures.end() && m_failures.size() == maxFailures)
        return;
    if (same == m_failures.end()) {
        const std::string subject =
            call.function.empty() ? phrase("The launch failed.") : phrase("{} failed.", call.function);
        same = m_failures.insert(same, {{.kind = FindingKind::ApiMisuse,
                                         .file = call.place.file,
                                         .line = call.place.line,
                                         .count = 0,
                                         .message = sentences({subject, refusal.reason})}});
    }
    ++same->finding.count;
    same->isChecked = !isUnchecked(call);
    m_lastFailure = same - m_failures.begin();
}

void Session::lastError(const Call &call)
{
    if (m_lastFailure && m_lastError != Status::Success)
        m_failures[*m_lastFailure].isChecked = true;
    if (call.values[0] != 0)
        m_lastError = Status::Success;
}

/// A failure that the program noticed and got over is its own business, such as a search for the largest allocation.
void Session::conclude(os::Child::Ending ending)
{
    m_outcome.exitCode = ending.exitCode;
    if (ending.wasKilled && !m_isOver) {
        m_journal.addMistake({},
                             phrase("The program was ended by signal {}. The system does that when memory runs out.",
                                    ending.exitCode - 128),
                             {}, Severity::Error, FindingKind::HostCrash);
    }
    const bool endedWell = ending.exitCode == 0 && !m_hasFailed;
    std::vector<Finding> consequences = std::exchange(m_outcome.findings, {});
    for (Failure &failure : m_failures) {
        Finding &finding = failure.finding;
        if (!failure.isChecked)
            finding.message = sentences({finding.message, phrase("The program does not check for this error.")});
        if (failure.isChecked && endedWell)
            m_outcome.notes.push_back({Severity::Note, finding.file, finding.line, 0, finding.message});
        else
            m_journal.addFinding(std::move(finding));
    }
    const bool hasFailedCalls = !m_outcome.findings.empty();
    m_outcome.findings.insert(m_outcome.findings.end(), consequences.begin(), consequences.end());
    std::erase_if(m_outcome.notes, [&](const Diagnostic &note) {
        return note.severity == Severity::Warning &&
               std::ranges::any_of(m_outcome.findings, [&](const Finding &finding) {
                   return finding.line == note.line && finding.file == note.file;
               });
    });
    if (m_outcome.findings.empty())
        std::ranges::copy(m_space.unwrittenDownloads, std::back_inserter(m_outcome.notes));
    m_space.loseHost();
    m_space.clear(endedWell && !hasFailedCalls);
}

void Session::load()
{
    if (!m_modules.empty())
        return;
    for (const Unit &unit : m_program.units)
        m_modules.push_back(unit.code ? m_device.load(m_device.properties().isGpu ? unit.code->cubin : unit.code->ptx)
                                      : nullptr);
    m_journal.add({Step::Kind::Load});
    for (const HostVariable &variable : m_hostVariables)
        bindVariable(variable);
}

void Session::bindVariable(const HostVariable &variable)
{
    const Unit &unit = m_program.units[variable.unit];
    const compile::Variable *found = unit.code ? unit.code->findVariable(variable.name) : nullptr;
    if (const auto range = found ? m_modules[variable.unit]->variable(found->symbol) : std::nullopt) {
        m_space.addVariable(
            {found->name, unit.file, 0, range->address, range->bytes, found->element, {}, variable.unit, found->symbol},
            variable.address, found->isManaged);
    }
}

void Session::registerVariable(const Call &call)
{
    if (call.values[0] >= m_program.units.size())
        return;
    m_hostVariables.push_back(
        {m_program.units[call.values[0]].deviceUnit, call.data.substr(0, call.data.find('\0')), call.values[1]});
    if (!m_modules.empty())
        bindVariable(m_hostVariables.back());
}

void Session::synchronize()
{
    m_space.settle();
    m_link.print(std::exchange(m_kernelOutput, {}));
    m_isFaultSeen = m_stickyError != Status::Success;
    if (m_isFaultSeen)
        throw Refusal{m_stickyError};
}

void Session::exit(const Call &)
{
    m_link.print(std::exchange(m_kernelOutput, {}));
}

void Session::reset(const Call &call)
{
    exit(call);
    m_space.settle();
    m_space.clear(false);
    m_kernels.clear();
    m_handles.clear();
    // A GPU's context stays ruined until the worker ends.
    if (m_stickyError != Status::Success && m_device.properties().isGpu)
        return;
    m_modules.clear();
    m_lastError = m_stickyError = Status::Success;
    m_isFaultSeen = false;
}

void Session::line(const Call &call)
{
    m_link.answer(call.values[0], int32_t{call.place.line});
}

void Session::capture(const Call &call)
{
    const auto wanted = m_options.allocationOfArray.find(call.argumentText);
    const auto buffer = std::ranges::find_if(m_outcome.buffers, [&](const Outcome::Buffer &candidate) {
        return wanted != m_options.allocationOfArray.end() && candidate.allocation.name == wanted->second;
    });
    if (buffer == m_outcome.buffers.end() || !m_link.isHostMemory(call.values[0] + buffer->allocation.bytes - 1))
        return;
    const WgHostObject array = m_link.findHostObject(call.values[0]);
    if (array.start != 0 &&
        (array.freedAt != 0 || array.start + array.bytes - call.values[0] < buffer->allocation.bytes))
        return;
    m_space.settle();
    const std::shared_ptr<os::Memory> values = m_journal.newValues(buffer->allocation.bytes);
    m_link.read(values->bytes(), call.values[0]);
    m_outcome.hostArrays[call.argumentText] = values;
}

Outcome execute(const Program &program, device::Device &device, const ExecuteOptions &options)
{
    Outcome outcome;
    Session(program, device, options, outcome).run();
    return outcome;
}

} // namespace wg::program
