#include "core/program/serve/Session.h"

#include "core/base/Phrase.h"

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
            return phrase("The host follows a pointer into {}, which is device memory. Only kernels can: copy it to a "
                          "host array with cudaMemcpy, or allocate it with cudaMallocManaged.",
                          buffer);
        }
        if (const std::string freed = m_space.describeFreed(address); !freed.empty())
            return phrase("The host uses {}.", freed);
    }
    if (call.values[1] < 4096 && !isUnknown)
        return phrase("The host follows a null pointer.");
    if (!call.function.empty() && call.function != call.operation)
        return phrase("{} was given a host pointer that is not valid for that many bytes.", call.function);
    return phrase("The host uses memory that is not its own (a segmentation fault). Look for an index outside an "
                  "array, a stray pointer, endless recursion, or a local array too large for the stack.");
}

void Session::crash(const Call &call)
{
    Finding finding{.kind = FindingKind::HostCrash};
    switch (WgCrash(call.values[0])) {
    case WgCrash::BadAccess: finding.message = explainBadAccess(call, finding.buffer); break;
    case WgCrash::Arithmetic: finding.message = phrase("The host divides an integer by zero."); break;
    case WgCrash::Trap:
        finding.message =
            phrase("The host called a __device__ function, or ran off the end of a function that must return a value.");
        break;
    case WgCrash::Abort:
        finding.buffer = m_abortCause.buffer;
        finding.message = !m_abortCause.message.empty()
                              ? m_abortCause.message
                              : phrase("The program aborted: an exception was not caught, abort() was called, or the "
                                       "heap was damaged by an overrun. Its error output may say which.");
        break;
    case WgCrash::Interrupted:
        finding.kind = FindingKind::Timeout;
        finding.message = phrase("The program was still running when its time was up, and was stopped.");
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
    m_abortCause = {.message = phrase("The host's assertion {} failed.", call.data.c_str())};
}

void Session::touch(const Call &call)
{
    if (!m_space.touch(call, call.values[0]))
        throw Refusal{Status::InvalidValue};
}

} // namespace wg::program
