#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace wg::os {

/// A process with a private channel beside its standard streams. It is killed when this object ends. One thread uses
/// it.
class Child
{
public:
    using Deadline = std::optional<std::chrono::steady_clock::time_point>;

    struct Command {
        std::string program;
        std::vector<std::string> arguments; ///< The first is the name that it knows itself by.
        std::string folder;                 ///< Empty for this process's own.
        std::string input;
        int channel = 3; ///< The file descriptor of its end of the channel.
        /// If set, it takes the place of `input`. A thread of this object calls it whenever all that it gave has been
        /// passed on. It waits for more or for the stop, and gives nothing at the end of the input.
        std::function<std::string(const std::stop_token &)> moreInput;
    };

    struct Ending {
        int exitCode = 0; ///< As a shell would give it: 128 and the number of a signal.
        bool wasKilled = false;
    };

    enum class Received : uint8_t { All, Closed, TimedOut };

    /// `onOutput` is called from the functions below, as the child prints, and with no text a few times a second while
    /// it is silent. Throws Error if it cannot start.
    Child(const Command &command, std::function<void(std::string_view text, bool isError)> onOutput);
    ~Child();
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;

    /// Does nothing once the child has ended.
    void send(std::span<const std::byte> bytes);
    Received receive(std::span<std::byte> bytes, Deadline deadline = {});
    /// Tells it that its time is up, with a signal that it may catch.
    void interrupt();
    /// What all its threads have used so far. Nothing once it is finished, or if the system does not tell.
    std::optional<std::chrono::nanoseconds> processorTime() const;
    /// Waits for its end. With `kills`, that is at once.
    Ending finish(bool kills);

private:
#ifdef _WIN32
    struct State;
    std::unique_ptr<State> m_state;
#else
    bool waitForChannel(short events, Deadline deadline);
    bool readOutput(int stream);

    int m_process = 0;
    int m_files[3] = {-1, -1, -1}; ///< The channel, its standard output and its standard error.
#endif
    std::function<void(std::string_view, bool)> m_onOutput;
    Ending m_ending;
    std::jthread m_feeder;
};

} // namespace wg::os
