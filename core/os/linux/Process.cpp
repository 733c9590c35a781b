#include "core/os/Process.h"

#include <algorithm>
#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace wg::os {
namespace {

int duplicate(int file)
{
    return fcntl(file, F_DUPFD_CLOEXEC, 3);
}

/// It cannot grow, so a flood of output costs nothing more.
int makeCaptureFile()
{
    const int file = memfd_create("warpglass-output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(file, OutputCapture::capacity) == 0)
        fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    return file;
}

} // namespace

const char *const driverLibrary = "libcuda.so.1";
const char *const monitorLibrary = "libnvidia-ml.so.1";

void prepareProcess() {}

Streams becomeWorker()
{
    setpgid(0, 0);
    std::signal(SIGPIPE, SIG_IGN);
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    // Each shared buffer is an open file.
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = std::min<rlim_t>(files.rlim_max, 65536);
    setrlimit(RLIMIT_NOFILE, &files);

#ifdef __GLIBC__
    // NVRTC frees all its memory after each compile. Faulting it in again would take a sixth of the next.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif

    const Streams streams{fdopen(duplicate(STDIN_FILENO), "rb"), fdopen(duplicate(STDOUT_FILENO), "wb")};
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return streams;
}

void lowerWorkerPriority()
{
    // The group, because on Linux a process id would name one thread.
    static const int lowered = getpriority(PRIO_PROCESS, 0) + 5;
    setpriority(PRIO_PGRP, id_t(getpid()), lowered);
}

void endWorker()
{
    killWorker(getpid());
    _exit(1);
}

void killWorker(int64_t processId)
{
    if (processId <= 0)
        return;
    kill(-pid_t(processId), SIGKILL);
    kill(pid_t(processId), SIGKILL); // It may not lead its group yet.
}

bool isTerminal(std::FILE *stream)
{
    return isatty(fileno(stream)) != 0;
}

std::string readStandardInput()
{
    // A job in the background then finds its terminal's input ended, and is not suspended.
    std::signal(SIGTTIN, SIG_IGN);
    std::string text(1 << 20, '\0');
    text.resize(size_t(std::max<ssize_t>(read(STDIN_FILENO, text.data(), text.size()), 0)));
    return text;
}

OutputCapture::OutputCapture() : m_output(duplicate(STDOUT_FILENO)), m_error(duplicate(STDERR_FILENO))
{
    static const int file = makeCaptureFile();
    m_file = file;
    std::fflush(stdout);
    dup2(m_file, STDOUT_FILENO);
    dup2(m_file, STDERR_FILENO);
}

OutputCapture::~OutputCapture()
{
    take();
    dup2(m_output, STDOUT_FILENO);
    dup2(m_error, STDERR_FILENO);
    close(m_output);
    close(m_error);
}

std::string OutputCapture::take()
{
    std::fflush(stdout);
    std::clearerr(stdout);
    std::string text(size_t(std::max<off_t>(lseek(m_file, 0, SEEK_CUR), 0)), '\0');
    if (!text.empty()) {
        text.resize(size_t(std::max<ssize_t>(pread(m_file, text.data(), text.size(), 0), 0)));
        lseek(m_file, 0, SEEK_SET);
    }
    return text;
}

} // namespace wg::os
