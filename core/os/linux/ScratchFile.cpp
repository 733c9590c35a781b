#include "core/os/ScratchFile.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

#include <fmt/core.h>

#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

namespace wg::os {

ScratchFile::ScratchFile() : m_file(memfd_create("warpglass", MFD_CLOEXEC))
{
    if (m_file < 0)
        throw Error(phrase("The system refused a scratch file: {}.", std::strerror(errno)));
}

ScratchFile::~ScratchFile()
{
    close(int(m_file));
}

std::string ScratchFile::path() const
{
    return fmt::format("/proc/{}/fd/{}", getpid(), m_file);
}

} // namespace wg::os
