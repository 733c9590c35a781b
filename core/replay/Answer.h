#pragma once

#include "core/buffer/View.h"
#include "core/replay/Profile.h"

#include <map>

namespace wg::replay {

struct Failure {
    std::vector<Diagnostic> diagnostics; ///< At least one is an error.
};

struct LaunchShape {
    std::string kernel;
    Dim3 grid;
    Dim3 block;
};

struct Write {
    uint64_t number = 0; ///< From 0, among all the writes to its cell.
    Thread thread;
    Place place;
    uint64_t occurrence = 0; ///< As in a Moment.
    bool isAtomic = false;
    std::string bytes; ///< The whole element, after it.
};

/// What a program's host code does to a cell between launches or after the last: a copy, a `cudaMemset`, or a store to
/// managed memory.
struct HostWrite {
    uint64_t writesBefore = 0; ///< By threads.
    int launchesBefore = 0;
    Place place;        ///< For managed memory, that of the next launch.
    std::string source; ///< "d_old[3]", for a copy within the device.
    std::string bytes;
};

struct History {
    Cell cell;
    std::string label;        ///< "C[3][5]"
    buffer::ElementType type; ///< If one component was asked for, it has only that.
    std::string initialBytes; ///< Empty if the cell starts uninitialised.
    std::vector<Write> writes;
    uint64_t writeCount = 0;
    std::optional<uint64_t> writesBeforeReading;
    std::vector<HostWrite> hostWrites; ///< In order. Unless one has a source, it changes the value.
    std::string finalBytes;
    std::map<int, LaunchShape> launches; ///< Those of the writes.
    std::string note;                    ///< Why the replay ended early, if it did.
};

inline Moment momentOf(const History &history, const Write &write)
{
    return {write.thread, Moment::Event::Write, write.place.line, history.cell, write.occurrence};
}

/// The elements of one array that were read, or that were written.
struct CellSet {
    std::string array;
    bool isShared = false;
    bool isWritten = false;
    std::vector<int64_t> elements; ///< Rising.
    std::string summary;           ///< "row 3 of A (64 cells)"
};

/// One thread's load, store or atomic.
struct Touch {
    Cell cell;
    std::string label; ///< With the name that the buffer had in that launch.
    std::string value; ///< What was read or written, or why the access was not made.
    Place place;
    uint64_t occurrence = 0; ///< Of a read among Sources::reads, as in a Moment.
    bool isWrite = false;
    bool isBad = false;
};

struct SharedArray {
    std::string name;
    buffer::Layout layout;
    std::string bytes; ///< What is unset is buffer::poison.

    bool operator==(const SharedArray &) const = default;
};

struct Sources {
    std::vector<Touch> reads; ///< In order; the last maxListedReads of them.
    uint64_t readCount = 0;
    std::vector<CellSet> cells;
    std::vector<SharedArray> shared; ///< The block's, as the write is about to be made.
};

inline constexpr size_t maxListedReads = 4096;

struct Footprint {
    LaunchShape launch;
    std::vector<CellSet> cells;
};

struct Variable {
    enum class Kind : uint8_t { Unset, Number, Bool, Text, Struct, Array };

    std::string name; ///< A part's is "x", "[2]" or "*p".
    std::string type;
    Kind kind = Kind::Unset;
    std::string text;
    buffer::Number number;
    std::vector<Variable> parts; ///< None for an array that is too long to list.
    int line = 0;                ///< Of its declaration.
};

struct Frame {
    std::string function;
    Place place;
    std::vector<Variable> variables;
};

struct WarpLane {
    enum class State : uint8_t { Active, Inactive, Waiting, Exited };

    Dim3 thread;
    State state = State::Active;
    int line = 0;                    ///< The last that it reached.
    std::vector<std::string> values; ///< For each of Stop::warpColumns; empty if it is not in that function.
};

/// A thread as it reaches a line.
struct Stop {
    Thread thread;
    LaunchShape launch;
    uint64_t step = 0;
    uint64_t stepCount = 0;
    std::vector<Frame> frames;  ///< Innermost first, and never empty.
    std::vector<Touch> touches; ///< What this step goes on to do.
    std::vector<std::string> warpColumns;
    std::vector<WarpLane> warp;
    std::vector<SharedArray> shared;
    std::string note; ///< Why it stopped here, if that is not plain.
};

struct Steps {
    std::vector<Frame> steps; ///< The innermost frame of each.
    std::optional<uint64_t> next;
    LaunchShape launch;
    std::string note; ///< Why the thread did not reach its end, if so.
};

using Answer = std::variant<Failure, History, Sources, Footprint, Stop, Steps, Profile>;

} // namespace wg::replay
