#pragma once

#include "core/os/Child.h"
#include "core/program/Build.h"
#include "core/program/runtime/Wire.h"

#include <array>

namespace wg::program {

/// The values of cudaError_t that we return.
enum class Status : uint32_t {
    Success = 0,
    InvalidValue = 1,
    MemoryAllocation = 2,
    InvalidConfiguration = 9,
    InvalidPitchValue = 12,
    InvalidSymbol = 13,
    InvalidMemcpyDirection = 21,
    InvalidDeviceFunction = 98,
    InvalidDevice = 101,
    InvalidResourceHandle = 400,
    IllegalAddress = 700,
    LaunchOutOfResources = 701,
    Assert = 710,
    AlreadyRegistered = 712,
    NotRegistered = 713,
    MisalignedAddress = 716,
    LaunchFailure = 719,
    CooperativeLaunchTooLarge = 720,
    NotSupported = 801,
};

/// Thrown to make the current call fail, as it would under CUDA.
struct Refusal {
    Status status;
    std::string reason; ///< A sentence.
};

/// Thrown when the program has ended, or crashed, in the middle of a call.
struct Hangup {
};

/// One request of the program's.
struct Call {
    std::string operation;
    std::string function; ///< As the source spells it; empty for a launch.
    host::Place place;
    std::string argumentText;
    std::string types; ///< Mangled, as a pointer to a function of the arguments.
    std::string data;
    std::array<uint64_t, 12> values{};

    /// As written, or empty if that is not known.
    std::string argument(size_t index) const;
    /// The same for a copy's destination, 0, or its source, 1; or words for it.
    std::string operand(size_t side) const;
    /// The type of an argument as C++ writes it, or empty if that is not known.
    std::string type(size_t index) const;
    /// The pointee of an argument, under all its stars, if that is a built-in type.
    std::optional<compile::Type> pointee(size_t index) const;
};

/// The worker's end of the channel to a running program. The program and the child outlive it.
class Link
{
public:
    Link(const Program &program, os::Child &child) : m_program(program), m_child(child) {}

    os::Child::Received nextCall(Call &call, os::Child::Deadline deadline);
    void finishCall(Status status) { send({WgKind::Done, 0, 0, 0, {uint64_t(status)}}); }

    // These reach into the program while it waits in a call. Those that need its answer throw Hangup.
    void read(std::span<std::byte> to, uint64_t address);
    void write(uint64_t address, std::span<const std::byte> from);
    void print(std::string_view text);
    /// At `address`, or anywhere if that is 0. Returns where, or 0.
    uint64_t map(uint64_t address, uint64_t bytes, std::string_view handle);
    void unmap(uint64_t address, uint64_t bytes) { send({WgKind::Unmap, 0, 0, 0, {address, bytes}}); }
    void protect(uint64_t address, uint64_t bytes, bool refuses)
    {
        send({WgKind::Protect, 0, 0, 0, {address, bytes, refuses}});
    }
    bool isHostMemory(uint64_t address);
    WgHostObject findHostObject(uint64_t address);

    /// Does nothing for a null pointer.
    template <class Value>
    void answer(uint64_t address, Value value)
    {
        if (address != 0)
            write(address, std::as_bytes(std::span(&value, 1)));
    }

    /// The innermost of the user's lines in a backtrace that a call carries, after `skipped` of them.
    host::Place placeOfBacktrace(const Call &call, int skipped = 0) const;
    host::Place placeOf(std::vector<uint64_t> returnAddresses, int skipped = 0) const;
    static constexpr size_t backtraceBytes = wgBacktraceFrames * sizeof(uint64_t);

private:
    void send(WgMessage message, std::span<const std::byte> payload = {});
    uint64_t receiveAnswer();
    void receiveData(std::span<std::byte> to);

    const Program &m_program;
    os::Child &m_child;
    std::optional<WgMessage> m_unread; ///< The head of a call that came in place of data.
};

} // namespace wg::program
