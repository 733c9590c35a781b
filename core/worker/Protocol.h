#pragma once

#include "core/gpu/Monitor.h"
#include "core/replay/Answer.h"
#include "core/run/Devices.h"
#include "core/run/Request.h"

#include <variant>

namespace wg::worker {

// A worker writes its greeting, and then takes one Order at a time. It answers each with any number of Progress and
// one Done. Every message is a plain aggregate, sent field by field, so a new job needs its struct here and its
// function in the server. Change the version with any change to a message.

inline constexpr int protocolVersion = 4;

/// Loads the compiler, and opens the device if one is named. It alone gets no reply. Only a window sends it.
struct WarmJob {
    std::string device;
};

struct CompileJob {
    using Answer = run::Compilation;
    run::Request request;
};

struct PrepareJob {
    using Answer = std::monostate;
    run::Request request;
    bool isForChecks = false;
};

struct RunJob {
    using Answer = run::Report;
    run::Request request;
};

struct CheckJob {
    using Answer = run::CheckReport;
    run::Request request;
};

struct ReplayJob {
    using Answer = replay::Answer;
    run::Request request;
    uint64_t run = 0; ///< While it stays the same, so does the request.
    replay::Query query;
};

/// More input for the program that is running; empty at its end. It waits for no other job, and gets no reply.
struct InputJob {
    std::string text;
};

struct DevicesJob {
    using Answer = run::DeviceList;
};

struct DoctorJob {
    using Answer = std::vector<run::Remedy>;
};

struct BandwidthJob {
    using Answer = run::BandwidthReport;
    std::string device;
};

struct SampleJob {
    using Answer = gpu::LiveFigures;
    std::string pciBusId;
};

using Job = std::variant<WarmJob, CompileJob, PrepareJob, RunJob, CheckJob, DevicesJob, DoctorJob, BandwidthJob,
                         SampleJob, ReplayJob, InputJob>;
/// Null for a job that is not about a lab.
run::Request *requestOf(Job &job);

using Answer = std::variant<std::monostate, run::Compilation, run::Report, run::CheckReport, run::DeviceList,
                            std::vector<run::Remedy>, run::BandwidthReport, gpu::LiveFigures, replay::Answer>;

struct Order {
    Job job;
    std::vector<std::string> heldMemory; ///< The handles that the client still reads. The worker may reuse the rest.
};

struct Done {
    Answer answer;
    bool isSpent = false; ///< The worker can do no further job.
};

/// The last words of a worker that cannot finish its job.
struct GivenUp {
    std::string reason;
};

using Reply = std::variant<run::Progress, Done, GivenUp>;

/// The shared memory that a message names, by handle.
using SharedValues = std::map<std::string, run::Values>;

/// What differs between the ways that a message can go.
struct Writing {
    /// Empty for values that travel themselves.
    std::function<std::string(const run::Values &)> handleOf;
    std::function<std::string(const std::string &)> editText;
};

struct Reading {
    std::function<run::Values(const std::string &handle, uint64_t bytes)> valuesAt;
    /// Gets each member, anywhere in the message, that is called `file`, `path` or `headers`.
    std::function<void(std::string &)> vetPath;
};

/// Throws Error, about a damaged message, unless the condition holds.
void requireIntact(bool condition);

std::string frame(const Order &order);
std::string frame(const Reply &reply, SharedValues &lent);
/// These throw Error unless the payload is whole and its sizes and shapes agree.
Order readOrder(std::string_view payload);
Reply readReply(std::string_view payload, SharedValues &mapped);

} // namespace wg::worker
