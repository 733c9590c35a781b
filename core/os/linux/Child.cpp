#include "core/os/Child.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

#include <csignal>
#include <cstring>
#include <ctime>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace wg::os {
namespace {

constexpr int tickMilliseconds = 50;

/// Returns 0 or an error number. `theirs` are the channel and the two output streams.
int spawnChild(int &process, const Child::Command &command, const int (&theirs)[3], int input)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[2], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[0], command.channel);
    if (!command.folder.empty() && access(command.folder.c_str(), X_OK) == 0)
        posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

    std::vector<char *> arguments;
    arguments.reserve(command.arguments.size() + 1);
    for (const std::string &argument : command.arguments)
        arguments.push_back(const_cast<char *>(argument.c_str()));
    arguments.push_back(nullptr);
    const int error = posix_spawn(&process, command.program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// `ends` gets the child's standard input, and the end to write to if that is a pipe. Returns 0 or an error number.
int openChildInput(const Child::Command &command, int (&ends)[2])
{
    if (command.moreInput)
        return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0 ? 0 : errno;
    ends[0] = memfd_create("warpglass-input", MFD_CLOEXEC);
    return ends[0] >= 0 && pwrite(ends[0], command.input.data(), command.input.size(), 0) >= 0 ? 0 : errno;
}

bool writeToChild(int pipe, std::string_view text, const std::stop_token &stop)
{
    while (!text.empty() && !stop.stop_requested()) {
        pollfd file{pipe, POLLOUT, 0};
        poll(&file, 1, tickMilliseconds);
        const ssize_t count = write(pipe, text.data(), text.size());
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return false;
        text.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return text.empty();
}

} // namespace

Child::Child(const Command &command, std::function<void(std::string_view, bool)> onOutput)
    : m_onOutput(std::move(onOutput))
{
    int theirs[3] = {-1, -1, -1};
    int input[2] = {-1, -1};
    int error = openChildInput(command, input);
    for (int stream = 0; stream < 3 && error == 0; ++stream) {
        int ends[2] = {-1, -1};
        if ((stream == 0 ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC)) != 0)
            error = errno;
        m_files[stream] = ends[0];
        theirs[stream] = ends[1];
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    error = error != 0 ? error : spawnChild(m_process, command, theirs, input[0]);
    close(input[0]);
    for (const int file : theirs)
        close(file);
    if (error != 0) {
        close(input[1]);
        for (const int file : m_files)
            close(file);
        throw Error(phrase("The program could not be started: {}.", std::strerror(error)));
    }
    if (command.moreInput) {
        m_feeder = std::jthread([pipe = input[1], more = command.moreInput](const std::stop_token &stop) {
            for (std::string text; !(text = more(stop)).empty() && writeToChild(pipe, text, stop);) {
            }
            close(pipe);
        });
    }
}

Child::~Child()
{
    m_onOutput = [](std::string_view, bool) {};
    finish(true);
    for (const int file : m_files)
        close(file);
}

bool Child::readOutput(int stream)
{
    char text[1 << 16];
    const ssize_t count = m_files[stream] < 0 ? 0 : read(m_files[stream], text, sizeof text);
    if (count > 0)
        m_onOutput({text, size_t(count)}, stream == 2);
    else if (count == 0 && m_files[stream] >= 0)
        close(std::exchange(m_files[stream], -1));
    return count > 0;
}

bool Child::waitForChannel(short events, Deadline deadline)
{
    while (!deadline || std::chrono::steady_clock::now() < *deadline) {
        pollfd files[] = {{m_files[0], events, 0}, {m_files[1], POLLIN, 0}, {m_files[2], POLLIN, 0}};
        if (poll(files, 3, tickMilliseconds) == 0)
            m_onOutput({}, false);
        for (int stream = 1; stream < 3; ++stream) {
            if (files[stream].revents != 0)
                readOutput(stream);
        }
        if (files[0].revents != 0)
            return true;
    }
    return false;
}

void Child::send(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::send(m_files[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0)
            bytes = bytes.subspan(count);
        else if (errno == EAGAIN || errno == EINTR)
            waitForChannel(POLLOUT, {});
        else
            return;
    }
}

Child::Received Child::receive(std::span<std::byte> bytes, Deadline deadline)
{
    while (!bytes.empty()) {
        if (!waitForChannel(POLLIN, deadline))
            return Received::TimedOut;
        const ssize_t count = read(m_files[0], bytes.data(), bytes.size());
        if (count > 0)
            bytes = bytes.subspan(count);
        else if (count == 0 || (errno != EAGAIN && errno != EINTR))
            return Received::Closed;
    }
    return Received::All;
}

void Child::interrupt()
{
    if (m_process > 0)
        kill(m_process, SIGXCPU);
}

std::optional<std::chrono::nanoseconds> Child::processorTime() const
{
    clockid_t clock{};
    timespec used{};
    if (m_process <= 0 || clock_getcpuclockid(m_process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return {};
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

Child::Ending Child::finish(bool kills)
{
    if (m_process <= 0)
        return m_ending;
    if (kills)
        kill(m_process, SIGKILL);
    int status = 0;
    while (waitpid(m_process, &status, 0) < 0 && errno == EINTR) {
    }
    m_process = 0;
    // What is left is no more than the pipes hold, unless a process that it started goes on printing.
    for (int round = 0; round < 32; ++round)
        readOutput(1 + round % 2);
    m_ending = {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), WIFSIGNALED(status)};
    return m_ending;
}

} // namespace wg::os
