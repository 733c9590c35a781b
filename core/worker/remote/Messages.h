#pragma once

#include "core/cells/Remote.h"
#include "core/worker/Protocol.h"

#include <QByteArray>

namespace wg::worker {

// What passes over a link, between a client and the hub on another machine. The hub starts workers there as the client
// would, numbered by channel. It keeps their large buffers, which the client knows only by handles.

/// The client's first message.
struct Hello {
    double patienceSeconds = 0;
    std::string language;
};

/// Each side sends one now and then, so that the other can tell a dropped link from a quiet one.
struct Beat {
};

/// Puts a file of the client's into the hub's mirror or, without bytes, takes it out.
struct FileCopy {
    std::string path;
    std::optional<std::vector<char>> bytes;
};

/// The first for a channel starts its worker.
struct ChannelOrder {
    uint32_t channel = 0;
    Job job;
    std::vector<std::string> outputs; ///< The files that come back if a program writes them.
};

struct ChannelClose {
    uint32_t channel = 0;
};

struct PlaneQuestion {
    cells::Subject subject;
    cells::Source source = cells::Source::Device;
    cells::Slicing slicing;
    cells::Query query;
};

struct BytesQuestion {
    std::vector<run::Values> values;
    std::vector<ByteRange> ranges; ///< Of each of them.
};

struct Question {
    uint64_t number = 0;
    std::variant<PlaneQuestion, BytesQuestion> what;
};

struct Withdrawal {
    uint64_t number = 0;
};

/// The client has let go of some values.
struct Release {
    std::string handle;
};

using ToHub = std::variant<Hello, Beat, FileCopy, ChannelOrder, ChannelClose, Question, Withdrawal, Release>;

/// Some bytes that the client is sure to want, sent ahead.
struct Excerpt {
    run::Values values;
    uint64_t offset = 0;
    std::vector<char> bytes;
};

struct ChannelReply {
    uint32_t channel = 0;
    std::variant<run::Progress, Done> reply;
    std::vector<Excerpt> excerpts;
    std::vector<FileCopy> outputs;
};

struct ChannelLoss {
    uint32_t channel = 0;
    std::string reason;
    std::string lastErrors;
};

struct Response {
    uint64_t number = 0;
    /// Bytes are those of each of the values in turn, range by range.
    std::variant<cells::Answer, std::vector<char>> what;
};

using FromHub = std::variant<Beat, ChannelReply, ChannelLoss, Response>;

inline constexpr uint64_t maxToHubBytes = uint64_t{1} << 31;
inline constexpr uint64_t maxFromHubBytes = uint64_t{256} << 20;

std::string frame(const ToHub &message, const Writing &writing);
std::string frame(const FromHub &message, const Writing &writing);
/// These throw Error unless the payload is whole and its sizes and shapes agree.
ToHub readToHub(const QByteArray &payload, const Reading &reading);
FromHub readFromHub(const QByteArray &payload, const Reading &reading);

} // namespace wg::worker
