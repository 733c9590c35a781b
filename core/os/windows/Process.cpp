#include "core/os/Process.h"

#include "core/os/Memory.h"
#include "core/os/windows/Win32.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include <fcntl.h>
#include <io.h>

namespace wg::os {
namespace {

HANDLE handleOf(int file)
{
    return LongToHandle(LONG(_get_osfhandle(file)));
}

/// A pipe that never makes its writer wait: what does not fit is dropped, so a flood of output costs nothing more.
struct CapturePipe {
    CapturePipe()
    {
        CreatePipe(&readEnd, &writeEnd, nullptr, OutputCapture::capacity);
        DWORD mode = PIPE_NOWAIT;
        SetNamedPipeHandleState(writeEnd, &mode, nullptr, nullptr);
        file = _open_osfhandle(HandleToLong(writeEnd), _O_WRONLY | _O_BINARY | _O_NOINHERIT);
    }

    HANDLE readEnd = nullptr;
    HANDLE writeEnd = nullptr;
    int file = -1;
};

const CapturePipe &capturePipe()
{
    static const CapturePipe pipe;
    return pipe;
}

/// NVIDIA's driver has a C library of its own, which keeps the standard handles that it finds when it is loaded.
/// So those stay the capture pipe's, whatever becomes of our descriptors.
void redirectOutput(int output, int error)
{
    std::fflush(stdout);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    _dup2(output, 1);
    _dup2(error, 2);
    SetStdHandle(STD_OUTPUT_HANDLE, capturePipe().writeEnd);
    SetStdHandle(STD_ERROR_HANDLE, capturePipe().writeEnd);
}

/// A child that inherited a worker's stream would keep it open after the worker's end.
std::FILE *takeStream(int file, const char *mode)
{
    const int own = _dup(file);
    SetHandleInformation(handleOf(own), HANDLE_FLAG_INHERIT, 0);
    return _fdopen(own, mode);
}

/// Wine 8 accepts a job's limit of memory, and ignores it.
void endWorkerAbove(uint64_t bytes)
{
    while (usedMemory() <= bytes)
        Sleep(20);
    TerminateProcess(GetCurrentProcess(), STATUS_NO_MEMORY);
}

void prepareConsole()
{
    DWORD mode = 0;
    for (const int file : {1, 2}) {
        if (GetConsoleMode(handleOf(file), &mode))
            SetConsoleMode(handleOf(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    if (mode == 0)
        return;
    // The code page is the console's, and outlives this process.
    static const UINT original = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(original);
    });
}

} // namespace

const char *const driverLibrary = "nvcuda.dll";
const char *const monitorLibrary = "nvml.dll";

void prepareProcess()
{
    SetDllDirectoryW(L"");
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    for (std::FILE *stream : {stdin, stdout, stderr}) {
        if (_fileno(stream) >= 0 && !(stream == stdin && isTerminal(stream)))
            _setmode(_fileno(stream), _O_BINARY);
    }
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    if (_fileno(stdout) >= 0)
        prepareConsole();
}

Streams becomeWorker()
{
    joinJob(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION);
    if (const uint64_t limit = memoryLimit(); limit > 0)
        std::thread(endWorkerAbove, limit).detach();
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS *fault) -> LONG {
        return TerminateProcess(GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
    });

    const Streams streams{takeStream(0, "rb"), takeStream(1, "wb")};
    _dup2(_open("NUL", _O_RDONLY | _O_NOINHERIT), 0);
    const int error = _dup(2);
    redirectOutput(error, error);
    _close(error);
    return streams;
}

void lowerWorkerPriority()
{
    SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS);
}

void endWorker()
{
    TerminateProcess(GetCurrentProcess(), 1);
    _exit(1);
}

void killWorker(int64_t processId)
{
    // QProcess takes an exit code of this kind for a crash, as it does a signal.
    if (const Handle process = own(OpenProcess(PROCESS_TERMINATE, FALSE, DWORD(processId))))
        TerminateProcess(process.get(), STATUS_CONTROL_C_EXIT);
}

bool isTerminal(std::FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(_fileno(stream)), &mode) != 0;
}

std::string readStandardInput()
{
    std::string text(1 << 14, '\0');
    text.resize(size_t(std::max(_read(0, text.data(), unsigned(text.size())), 0)));
    return text;
}

OutputCapture::OutputCapture() : m_file(capturePipe().file), m_output(_dup(1)), m_error(_dup(2))
{
    take();
    redirectOutput(m_file, m_file);
}

OutputCapture::~OutputCapture()
{
    redirectOutput(m_output, m_error);
    _close(m_output);
    _close(m_error);
}

std::string OutputCapture::take()
{
    std::fflush(stdout);
    std::clearerr(stdout);
    DWORD bytes = 0;
    PeekNamedPipe(capturePipe().readEnd, nullptr, 0, nullptr, &bytes, nullptr);
    std::string text(bytes, '\0');
    if (bytes > 0)
        ReadFile(capturePipe().readEnd, text.data(), bytes, &bytes, nullptr);
    text.resize(bytes);
    return text;
}

} // namespace wg::os
