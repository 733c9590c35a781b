#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <system_error>

#include <windows.h>

namespace wg::os {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Null for either of the values by which Windows reports a failure.
inline Handle own(HANDLE handle)
{
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// How many bytes this process may hold, or 0 for any number.
uint64_t memoryLimit();

/// Puts this process and its future children in a new job, whose only handle closes when this process ends.
inline void joinJob(DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.ProcessMemoryLimit = memoryLimit()};
    limits.BasicLimitInformation.LimitFlags =
        flags | (limits.ProcessMemoryLimit > 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

/// Why the last call failed, without a full stop.
inline std::string lastErrorText()
{
    const std::string text = std::system_category().message(int(GetLastError()));
    return text.substr(0, text.find_last_not_of(". \r\n") + 1);
}

} // namespace wg::os
