#include "core/cpu/native/CodeCache.h"
#include "core/cpu/memory/ZeroedBytes.h"

#include <xbyak/xbyak.h>

#include <mutex>
#include <string>
#include <unordered_map>

namespace wg::cpu::native {

std::shared_ptr<const uint8_t> executableCopyOf(std::span<const uint8_t> code)
{
    static std::mutex mutex;
    static std::unordered_map<std::string, std::weak_ptr<const uint8_t>> copies;
    static size_t sizeAfterSweep = 0;

    const std::lock_guard lock(mutex);
    if (copies.size() > 2 * sizeAfterSweep + 64) {
        std::erase_if(copies, [](const auto &copy) { return copy.second.expired(); });
        sizeAfterSweep = copies.size();
    }
    std::weak_ptr<const uint8_t> &known = copies[std::string(code.begin(), code.end())];
    if (std::shared_ptr<const uint8_t> held = known.lock())
        return held;

    // The memory is never writable and executable at once, and goes back to the allocator as it came.
    // On Windows it comes from the heap, so it takes whole pages, which no other block can then share.
    constexpr size_t page = 4096;
    const size_t bytes = roundUp(code.size(), page);
    const std::shared_ptr<Xbyak::CodeArray> pages(new Xbyak::CodeArray(bytes, Xbyak::DontSetProtectRWE),
                                                  [](Xbyak::CodeArray *old) {
                                                      old->setProtectModeRW(false);
                                                      delete old;
                                                  });
    pages->db(code.data(), code.size());
    if (!pages->setProtectModeRE(false))
        throw Forbidden();
    std::shared_ptr<const uint8_t> copy(pages, pages->getCode());
    known = copy;
    return copy;
}

} // namespace wg::cpu::native
