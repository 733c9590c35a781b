#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

namespace wg::os {

/// The file names of NVIDIA's driver and of NVML.
extern const char *const driverLibrary;
extern const char *const monitorLibrary;

/// The first call of each program. On Windows it makes the standard streams carry UTF-8 unchanged, and keeps the
/// current folder, which may be a downloaded lab's, out of the search for libraries and programs.
void prepareProcess();

struct Streams {
    std::FILE *in = nullptr;
    std::FILE *out = nullptr;
};

/// Makes this process a worker, before it has threads. It leads a group with its future children, it is the first that
/// the system ends when memory runs out, and it leaves no core dump. Its standard streams become the caller's alone:
/// other code then reads nothing, and prints to standard error.
Streams becomeWorker();
/// Lets other processes go first, for good.
void lowerWorkerPriority();
/// Ends this worker and its children, at once, from any thread.
[[noreturn]] void endWorker();
/// Ends a worker and its children, whatever they are doing.
void killWorker(int64_t processId);

bool isTerminal(std::FILE *stream);
/// Waits until standard input has something, such as a typed line, and gives that. Empty at its end.
std::string readStandardInput();

/// While it lives, what this process writes to standard output and standard error is kept, up to `capacity` bytes.
/// That is where a GPU's driver and the user's host code print. There is one at a time.
class OutputCapture
{
public:
    OutputCapture();
    ~OutputCapture();
    OutputCapture(const OutputCapture &) = delete;
    OutputCapture &operator=(const OutputCapture &) = delete;

    /// What was written since the last call.
    std::string take();

    static constexpr size_t capacity = size_t{2} << 20;

private:
    int m_file;
    int m_output;
    int m_error;
};

} // namespace wg::os
