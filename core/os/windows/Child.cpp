#include "core/os/Child.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/os/ScratchFile.h"
#include "core/os/windows/Win32.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace wg::os {
namespace {

constexpr DWORD pipeBytes = 1 << 18;
constexpr int killedStatus = 128 + 9;
constexpr int faultedStatus = 128 + 11;
SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};

[[noreturn]] void refuseStart()
{
    throw Error(phrase("The program could not be started: {}.", lastErrorText()));
}

std::filesystem::path wide(const std::string &text)
{
    return std::u8string(text.begin(), text.end());
}

/// Our end of a pipe, with a read always under way.
class Pipe
{
public:
    Pipe() = default;
    Pipe(const Pipe &) = delete;
    ~Pipe()
    {
        DWORD count = 0;
        if (m_isOpen && CancelIo(m_file.get()))
            GetOverlappedResult(m_file.get(), &m_read, &count, TRUE);
    }

    /// Returns the child's end.
    Handle open()
    {
        static std::atomic<int> count;
        const std::string name = fmt::format(R"(\\.\pipe\warpglass-{}-{})", GetCurrentProcessId(), ++count);
        m_file = own(CreateNamedPipeA(name.c_str(),
                                      PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                      PIPE_REJECT_REMOTE_CLIENTS, 1, pipeBytes, pipeBytes, 0, nullptr));
        if (!m_file)
            refuseStart();
        Handle theirs =
            own(CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inheritable, OPEN_EXISTING, 0, nullptr));
        if (!theirs)
            refuseStart();
        startReading();
        return theirs;
    }

    HANDLE file() const { return m_file.get(); }
    HANDLE arrival() const { return m_arrival.get(); }
    bool isOpen() const { return m_isOpen; }

    /// What has arrived, without waiting.
    std::string take()
    {
        DWORD count = 0;
        if (!m_isOpen)
            return {};
        if (!GetOverlappedResult(m_file.get(), &m_read, &count, FALSE)) {
            m_isOpen = GetLastError() == ERROR_IO_INCOMPLETE;
            return {};
        }
        std::string text(m_buffer.data(), count);
        startReading();
        return text;
    }

private:
    void startReading()
    {
        m_read = {.hEvent = arrival()};
        m_isOpen = ReadFile(file(), m_buffer.data(), pipeBytes, nullptr, &m_read) || GetLastError() == ERROR_IO_PENDING;
    }

    Handle m_file;
    Handle m_arrival = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED m_read{};
    std::vector<char> m_buffer = std::vector<char>(pipeBytes);
    bool m_isOpen = false;
};

Handle openInputFile(const ScratchFile &file, const std::string &text)
{
    std::ofstream(wide(file.path()), std::ios::binary) << text;
    return own(CreateFileW(wide(file.path()).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, &inheritable,
                           OPEN_EXISTING, 0, nullptr));
}

/// Returns the child's end.
Handle openInputPipe(Handle &ours)
{
    HANDLE readEnd = nullptr;
    HANDLE writeEnd = nullptr;
    if (!CreatePipe(&readEnd, &writeEnd, nullptr, pipeBytes))
        refuseStart();
    SetHandleInformation(readEnd, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    ours = own(writeEnd);
    return own(readEnd);
}

/// The C library splits this into the same arguments again: backslashes are doubled only before a quote.
std::wstring commandLine(const std::vector<std::string> &arguments)
{
    std::string line;
    for (const std::string &argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        size_t backslashes = 0;
        for (const char letter : argument) {
            line.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line).native();
}

/// The table from which the C library of a new process takes its descriptors: their count, flags and handles.
std::vector<BYTE> descriptorTable(const std::array<HANDLE, 4> &files, int channel)
{
    constexpr BYTE isOpen = 0x01;
    constexpr BYTE isPipe = 0x08;
    const int count = channel + 1;
    std::vector<BYTE> table(sizeof count + count * (1 + sizeof(HANDLE)));
    std::memcpy(table.data(), &count, sizeof count);
    for (int index = 0; index < 4; ++index) {
        const int descriptor = index == 3 ? channel : index;
        table[sizeof count + descriptor] = GetFileType(files[index]) == FILE_TYPE_PIPE ? isOpen | isPipe : isOpen;
        std::memcpy(&table[sizeof count + count + descriptor * sizeof(HANDLE)], &files[index], sizeof(HANDLE));
    }
    return table;
}

/// `files` are its standard streams and the channel. It inherits no others.
Handle spawnChild(const Child::Command &command, std::array<HANDLE, 4> files)
{
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
    std::vector<std::byte> attributes(bytes);
    std::vector<BYTE> table = descriptorTable(files, command.channel);
    STARTUPINFOEXW startup{{.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .cbReserved2 = WORD(table.size()),
                            .lpReserved2 = table.data(),
                            .hStdInput = files[0],
                            .hStdOutput = files[1],
                            .hStdError = files[2]},
                           reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, files.data(), sizeof files,
                              nullptr, nullptr);

    std::error_code ignored;
    const std::filesystem::path folder = wide(command.folder).make_preferred();
    PROCESS_INFORMATION started{};
    CreateProcessW(wide(command.program).make_preferred().c_str(), commandLine(command.arguments).data(), nullptr,
                   nullptr, TRUE, EXTENDED_STARTUPINFO_PRESENT, nullptr,
                   std::filesystem::is_directory(folder, ignored) ? folder.c_str() : nullptr, &startup.StartupInfo,
                   &started);
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!started.hProcess)
        refuseStart();
    CloseHandle(started.hThread);
    return own(started.hProcess);
}

} // namespace

struct Child::State {
    ScratchFile input;
    Pipe channel;
    Pipe output;
    Pipe error;
    Handle process;
    Handle written = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    std::string received;
    size_t taken = 0; ///< Of `received`.

    void passOutput(Child &child)
    {
        for (Pipe *pipe : {&output, &error}) {
            if (const std::string text = pipe->take(); !text.empty())
                child.m_onOutput(text, pipe == &error);
        }
    }

    /// Passes on what the child prints meanwhile.
    bool waitFor(HANDLE event, Deadline deadline, Child &child)
    {
        constexpr DWORD tickMilliseconds = 50;
        while (!deadline || std::chrono::steady_clock::now() < *deadline) {
            std::vector<HANDLE> events = {event};
            for (const Pipe *pipe : {&output, &error}) {
                if (pipe->isOpen())
                    events.push_back(pipe->arrival());
            }
            const DWORD first = WaitForMultipleObjects(DWORD(events.size()), events.data(), FALSE, tickMilliseconds);
            if (first == WAIT_TIMEOUT)
                child.m_onOutput({}, false);
            passOutput(child);
            if (first == WAIT_OBJECT_0)
                return true;
        }
        return false;
    }
};

Child::Child(const Command &command, std::function<void(std::string_view, bool)> onOutput)
    : m_state(std::make_unique<State>()), m_onOutput(std::move(onOutput))
{
    Handle feed;
    const Handle input = command.moreInput ? openInputPipe(feed) : openInputFile(m_state->input, command.input);
    m_state->process = spawnChild(command, {input.get(), m_state->output.open().get(), m_state->error.open().get(),
                                            m_state->channel.open().get()});
    if (!feed)
        return;
    // A write that waits for room fails when the child ends.
    m_feeder = std::jthread([feed = std::move(feed), more = command.moreInput](const std::stop_token &stop) mutable {
        DWORD count = 0;
        for (std::string text; !(text = more(stop)).empty();) {
            if (!WriteFile(feed.get(), text.data(), DWORD(text.size()), &count, nullptr))
                break;
        }
        feed.reset();
    });
}

Child::~Child()
{
    m_onOutput = [](std::string_view, bool) {};
    finish(true);
}

void Child::send(std::span<const std::byte> bytes)
{
    HANDLE file = m_state->channel.file();
    // One write takes a 32-bit count, and the system copies all of it.
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        OVERLAPPED write{.hEvent = m_state->written.get()};
        const auto piece = DWORD(std::min<size_t>(bytes.size(), size_t{16} << 20));
        if (!WriteFile(file, bytes.data(), piece, nullptr, &write)) {
            if (GetLastError() != ERROR_IO_PENDING)
                return;
            try {
                m_state->waitFor(write.hEvent, {}, *this);
            } catch (...) {
                CancelIoEx(file, &write);
                GetOverlappedResult(file, &write, &count, TRUE);
                throw;
            }
        }
        if (!GetOverlappedResult(file, &write, &count, TRUE))
            return;
    }
}

Child::Received Child::receive(std::span<std::byte> bytes, Deadline deadline)
{
    State &state = *m_state;
    while (!bytes.empty()) {
        if (state.taken == state.received.size()) {
            if (!state.channel.isOpen())
                return Received::Closed;
            if (!state.waitFor(state.channel.arrival(), deadline, *this))
                return Received::TimedOut;
            state.received = state.channel.take();
            state.taken = 0;
        }
        const size_t count = state.received.copy(reinterpret_cast<char *>(bytes.data()), bytes.size(), state.taken);
        state.taken += count;
        bytes = bytes.subspan(count);
    }
    return Received::All;
}

void Child::interrupt()
{
    // Windows has no signals. A child that can be interrupted waits for an event of this name.
    const std::string name = fmt::format("warpglass-interrupt-{}", GetProcessId(m_state->process.get()));
    if (const Handle event = own(OpenEventA(EVENT_MODIFY_STATE, FALSE, name.c_str())))
        SetEvent(event.get());
}

std::optional<std::chrono::nanoseconds> Child::processorTime() const
{
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    if (!m_state->process || !GetProcessTimes(m_state->process.get(), &unused, &unused, &kernel, &user))
        return {};
    const auto ticks = [](FILETIME time) { return (int64_t{time.dwHighDateTime} << 32) + time.dwLowDateTime; };
    return std::chrono::nanoseconds(100 * (ticks(kernel) + ticks(user)));
}

Child::Ending Child::finish(bool kills)
{
    const Handle process = std::move(m_state->process);
    if (!process)
        return m_ending;
    if (kills)
        TerminateProcess(process.get(), killedStatus);
    m_state->waitFor(process.get(), {}, *this);
    // What is left is no more than the pipes hold, unless a process that it started goes on printing.
    for (int round = 0; round < 4; ++round)
        m_state->passOutput(*this);
    DWORD status = 0;
    GetExitCodeProcess(process.get(), &status);
    const bool hasFaulted = status >> 24 == 0xC0;
    m_ending = {hasFaulted ? faultedStatus : int(status), hasFaulted || (kills && status == killedStatus)};
    return m_ending;
}

} // namespace wg::os
