#include "core/program/serve/Session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace wg::program {

std::string Session::explainBadAccess(const Call &call, std::string &buffer) const
{
    std::vector<uint64_t> suspects = {call.values[1]};
    const bool isUnknown = call.values[2] != 0;
    for (size_t at = Link::backtraceBytes; isUnknown && at + sizeof(uint64_t) <= call.data.size();
         at += sizeof(uint64_t))
        std::memcpy(&suspects.emplace_back(), call.data.data() + at, sizeof(uint64_t));
    for (const uint64_t address : suspects) {
        if (const Block *block = m_space.onDevice(address); block && block->kind != Block::Kind::Managed) {
            buffer = block->name();
            return fmt::format(
                "The host follows a pointer into {}, which is device memory. Only kernels can: copy it to "
                "a host array with cudaMemcpy, or allocate it with cudaMallocManaged.",
                buffer);
        }
        if (const std::string freed = m_space.describeFreed(address); !freed.empty())
            return fmt::format("The host uses {}.", freed);
    }
    if (call.values[1] < 4096 && !isUnknown)
        return "The host follows a null pointer.";
    if (!call.function.empty() && call.function != call.operation)
        return fmt::format("{} was given a host pointer that is not valid for that many bytes.", call.function);
    return "The host uses memory that is not its own (a segmentation fault). Look for an index outside an array, a "
           "stray "
           "pointer, endless recursion, or a local array too large for the stack.";
}

void Session::crash(const Call &call)
{
    Finding finding{.kind = FindingKind::HostCrash};
    switch (WgCrash(call.values[0])) {
    case WgCrash::BadAccess: finding.message = explainBadAccess(call, finding.buffer); break;
    case WgCrash::Arithmetic: finding.message = "The host divides an integer by zero."; break;
    case WgCrash::Trap:
        finding.message =
            "The host called a __device__ function, or ran off the end of a function that must return a value.";
        break;
    case WgCrash::Abort:
        finding.message = m_failedAssertion.empty()
                              ? "The program aborted: an exception was not caught, abort() was called, or the heap was "
                                "damaged by an overrun or a double free. Its error output may say which."
                              : fmt::format("The host's assertion {} failed.", m_failedAssertion);
        break;
    case WgCrash::Interrupted:
        finding.kind = FindingKind::Timeout;
        finding.message = "The program was still running when its time was up, and was stopped.";
        break;
    }
    const host::Place place = m_link.placeOfBacktrace(call);
    finding.file = place.file;
    finding.line = place.line;
    m_journal.addFinding(finding);
    m_hasFailed = m_isOver = true;
    // It ends by itself, with the signal as its status.
    if (!call.operation.empty())
        m_child.finish(false);
}

void Session::failAssertion(const Call &call)
{
    m_failedAssertion = call.data.substr(0, call.data.find('\0'));
}

void Session::touch(const Call &call)
{
    if (!m_space.touch(call, call.values[0]))
        throw Refusal{Status::InvalidValue};
}

} // namespace wg::program
