#include "core/os/Memory.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/os/SmallMemory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace wg::os {
namespace {

[[noreturn]] void refuseMemory(uint64_t bytes, int file)
{
    const int cause = errno;
    if (file >= 0)
        close(file);
    throw Error(phrase("The system refused {} bytes of memory: {}.", bytes, std::strerror(cause)));
}

/// The number after `key` in a file of "key number" lines; with no key, the file's first number.
std::optional<uint64_t> numberIn(const std::filesystem::path &path, std::string_view key = {})
{
    std::ifstream file(path);
    std::string word;
    while (!key.empty() && file >> word && word != key)
        file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

uint64_t roomUnder(uint64_t limit, uint64_t used)
{
    return limit - std::min(limit, used);
}

struct CgroupFiles {
    const char *root;
    const char *limit;
    const char *usage;
    const char *reclaimable;
};

/// The least room in a group and its ancestors. The page cache counts as used, but the kernel gives it back.
uint64_t cgroupRoom(const CgroupFiles &files, std::filesystem::path group, uint64_t room)
{
    for (;; group = group.parent_path()) {
        const std::filesystem::path folder = files.root / group.relative_path();
        if (const auto limit = numberIn(folder / files.limit); limit && *limit < uint64_t{1} << 62) {
            const uint64_t used = roomUnder(numberIn(folder / files.usage).value_or(0),
                                            numberIn(folder / "memory.stat", files.reclaimable).value_or(0));
            room = std::min(room, roomUnder(*limit, used));
        }
        if (!group.has_relative_path())
            return room;
    }
}

} // namespace

Memory::Memory(uint64_t bytes, Sharing sharing) : m_size(bytes)
{
    if (bytes < smallestShared) {
        m_data = allocateSmall(bytes);
        return;
    }
    int file = -1;
    if (sharing == Sharing::Shared) {
        file = memfd_create("warpglass", MFD_CLOEXEC);
        if (file < 0 || ftruncate(file, off_t(bytes)) != 0)
            refuseMemory(bytes, file);
    }
    void *data =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    if (data == MAP_FAILED)
        refuseMemory(bytes, file);
    madvise(data, bytes, MADV_HUGEPAGE);
    m_data = static_cast<std::byte *>(data);
    m_file = file;
}

Memory::Memory(const std::string &handle, uint64_t bytes) : m_size(bytes)
{
    const int file = open(handle.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {};
    if (file < 0 || fstat(file, &status) != 0)
        refuseMemory(bytes, file);
    errno = EINVAL;
    if (bytes < smallestShared || uint64_t(status.st_size) != bytes)
        refuseMemory(bytes, file);
    void *data = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file, 0);
    if (data == MAP_FAILED)
        refuseMemory(bytes, file);
    m_data = static_cast<std::byte *>(data);
    m_file = file;
}

Memory::~Memory()
{
    if (m_size < smallestShared)
        freeSmall(m_data);
    else
        munmap(m_data, m_size);
    if (m_file >= 0)
        close(int(m_file));
}

std::string Memory::handle() const
{
    return m_file < 0 ? std::string() : fmt::format("/proc/{}/fd/{}", getpid(), m_file);
}

void Memory::populate(uint64_t offset, uint64_t bytes) const
{
    // Kernels before 5.14 refuse this, and then the pages come in as they are touched.
    if (m_size >= smallestShared)
        madvise(m_data + offset, bytes, MADV_POPULATE_WRITE);
}

uint64_t usedMemory()
{
    return numberIn("/proc/self/status", "RssAnon:").value_or(0) * 1024;
}

void limitMemory(uint64_t bytes)
{
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    // Every process starts with mappings that it hardly uses: a few megabytes of them, or terabytes under a sanitizer.
    const uint64_t mapped = numberIn("/proc/self/status", "VmData:").value_or(0) * 1024;
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, mapped + bytes);
    setrlimit(RLIMIT_DATA, &limit);
}

uint64_t availableMemory()
{
    uint64_t room = numberIn("/proc/meminfo", "MemAvailable:").value_or(uint64_t{1} << 30) * 1024;

    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
        if (line.starts_with("0::"))
            room = cgroupRoom({"/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"}, group, room);
        else if (line.find(":memory:") != std::string::npos)
            room = cgroupRoom(
                {"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"},
                group, room);
    }

    for (auto [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
        rlimit limit{};
        if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            room = std::min(room, roomUnder(limit.rlim_cur, numberIn("/proc/self/status", key).value_or(0) * 1024));
    }
    return room;
}

} // namespace wg::os
