#pragma once

#include <cstdint>
#include <string>

namespace wg::os {

/// An empty file that other processes can open by its path, and that ends with this object or with this process,
/// however that ends.
class ScratchFile
{
public:
    /// Throws Error if the system refuses.
    ScratchFile();
    ~ScratchFile();
    ScratchFile(const ScratchFile &) = delete;
    ScratchFile &operator=(const ScratchFile &) = delete;

    std::string path() const;

private:
    intptr_t m_file; ///< Its descriptor; on Windows, the number in its name.
};

} // namespace wg::os
