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

/// What each process of this one's job may hold, or 0.
inline uint64_t jobMemoryLimit()
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &limits, sizeof limits, nullptr);
    return (limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0 ? limits.ProcessMemoryLimit
                                                                                            : 0;
}

/// Puts this process and its future children in a new job, whose only handle closes when this process ends.
inline void joinJob(DWORD flags, uint64_t memoryLimit)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.ProcessMemoryLimit = memoryLimit};
    limits.BasicLimitInformation.LimitFlags = flags | (memoryLimit > 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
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
