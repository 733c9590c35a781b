#include "core/os/Memory.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/os/SmallMemory.h"
#include "core/os/windows/Win32.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <psapi.h>

namespace wg::os {
namespace {

constexpr uint64_t pageBytes = 4096;
/// Children learn their limit from this, since a process can ask only its innermost job, and under Wine none.
constexpr const char *limitVariable = "WARPGLASS_MEMORY_LIMIT";

[[noreturn]] void refuseMemory(uint64_t bytes)
{
    throw Error(phrase("The system refused {} bytes of memory: {}.", bytes, lastErrorText()));
}

/// `handle` is a process's id, and that process's handle of the section.
Handle openSection(const std::string &handle)
{
    DWORD processId = 0;
    LONG theirs = 0;
    std::istringstream(handle) >> processId >> theirs;
    const Handle process = own(OpenProcess(PROCESS_DUP_HANDLE, FALSE, processId));
    HANDLE section = nullptr;
    if (process)
        DuplicateHandle(process.get(), LongToHandle(theirs), GetCurrentProcess(), &section, FILE_MAP_READ, FALSE, 0);
    return own(section);
}

} // namespace

Memory::Memory(uint64_t bytes, Sharing sharing) : m_size(bytes)
{
    if (bytes < smallestShared) {
        m_data = allocateSmall(bytes);
        return;
    }
    if (sharing == Sharing::Private) {
        m_data = static_cast<std::byte *>(VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
        if (!m_data)
            refuseMemory(bytes);
        return;
    }
    Handle section = own(
        CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, DWORD(bytes >> 32), DWORD(bytes), nullptr));
    if (section)
        m_data = static_cast<std::byte *>(MapViewOfFile(section.get(), FILE_MAP_WRITE, 0, 0, 0));
    if (!m_data)
        refuseMemory(bytes);
    m_file = HandleToLong(section.release());
}

Memory::Memory(const std::string &handle, uint64_t bytes) : m_size(bytes)
{
    Handle section = openSection(handle);
    if (section)
        m_data = static_cast<std::byte *>(MapViewOfFile(section.get(), FILE_MAP_READ, 0, 0, 0));
    if (!m_data)
        refuseMemory(bytes);
    MEMORY_BASIC_INFORMATION view{};
    VirtualQuery(m_data, &view, sizeof view);
    if (bytes < smallestShared || bytes > view.RegionSize || view.RegionSize - bytes >= pageBytes) {
        UnmapViewOfFile(m_data);
        SetLastError(ERROR_INVALID_PARAMETER);
        refuseMemory(bytes);
    }
    m_file = HandleToLong(section.release());
}

Memory::~Memory()
{
    if (m_size < smallestShared) {
        freeSmall(m_data);
    } else if (m_file < 0) {
        VirtualFree(m_data, 0, MEM_RELEASE);
    } else {
        UnmapViewOfFile(m_data);
        CloseHandle(LongToHandle(LONG(m_file)));
    }
}

std::string Memory::handle() const
{
    return m_file < 0 ? std::string() : fmt::format("{} {}", GetCurrentProcessId(), m_file);
}

void Memory::populate(uint64_t offset, uint64_t bytes) const
{
    // No call brings in pages that were never touched, so each is written with what it holds.
    for (uint64_t at = offset; at < offset + bytes; at += pageBytes) {
        volatile std::byte *first = m_data + at;
        *first = std::byte(*first);
    }
}

uint64_t usedMemory()
{
    PROCESS_MEMORY_COUNTERS counters{};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PagefileUsage;
}

uint64_t memoryLimit()
{
    const char *bytes = std::getenv(limitVariable);
    return bytes ? std::strtoull(bytes, nullptr, 10) : 0;
}

void limitMemory(uint64_t bytes)
{
    _putenv_s(limitVariable, std::to_string(bytes).c_str());
    joinJob(0);
}

uint64_t availableMemory()
{
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    uint64_t room = std::min(status.ullAvailPhys, status.ullAvailPageFile);
    if (const uint64_t limit = memoryLimit(); limit > 0)
        room = std::min(room, limit - std::min(limit, usedMemory()));
    return room;
}

} // namespace wg::os
