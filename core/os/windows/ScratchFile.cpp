#include "core/os/ScratchFile.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/os/windows/Win32.h"

#include <atomic>
#include <filesystem>

namespace wg::os {
namespace {

bool isRunning(DWORD processId)
{
    const Handle process = own(OpenProcess(SYNCHRONIZE, FALSE, processId));
    return process && WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT;
}

/// A compiler replaces its output file, which Windows refuses while another process holds it open. So these are
/// ordinary files, named by their owner, and what a killed process left is removed by the next.
std::filesystem::path makeScratchFolder()
{
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored) / "warpglass-scratch";
    std::filesystem::create_directories(folder, ignored);
    for (const auto &entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (!isRunning(std::wcstoul(entry.path().filename().c_str(), nullptr, 10)))
            std::filesystem::remove(entry, ignored);
    }
    return folder;
}

std::filesystem::path scratchPath(intptr_t number)
{
    static const std::filesystem::path folder = makeScratchFolder();
    return folder / fmt::format("{}-{}.tmp", GetCurrentProcessId(), number);
}

std::atomic<intptr_t> scratchCount;

} // namespace

ScratchFile::ScratchFile() : m_file(++scratchCount)
{
    if (!own(CreateFileW(scratchPath(m_file).c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS,
                         FILE_ATTRIBUTE_TEMPORARY, nullptr)))
        throw Error(phrase("The system refused a scratch file: {}.", lastErrorText()));
}

ScratchFile::~ScratchFile()
{
    DeleteFileW(scratchPath(m_file).c_str());
}

std::string ScratchFile::path() const
{
    const std::u8string text = scratchPath(m_file).generic_u8string();
    return {text.begin(), text.end()};
}

} // namespace wg::os
