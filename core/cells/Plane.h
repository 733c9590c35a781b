#pragma once

#include "core/run/Report.h"

#include <stop_token>

namespace wg::cells {

class RemoteValues;

/// Which of a buffer's values are looked at.
enum class Source : uint8_t {
    Device,
    Host,
    Difference, ///< Device minus host.
    Before,
    Change, ///< Device minus the previous run's device.
};

/// What is special about a cell. A cell's marks are a mask of these; the highest is the one that is drawn.
enum Mark : uint8_t { Changed = 1, Mismatch = 2, NeverWritten = 4, Infinite = 8, NotANumber = 16 };

inline constexpr int markKinds = 5;
inline constexpr uint8_t allMarks = (1 << markKinds) - 1;

/// A buffer of a report, with what it held after the run before.
struct Subject {
    run::Buffer buffer;
    run::Values previous; ///< Null unless that run had a buffer of this name and layout.

    bool has(Source source) const;
    bool isRemote() const;
};

/// How a buffer is laid on a plane.
struct Slicing {
    /// The dimensions that run down and across. Without them the whole buffer is wrapped into rows of `rowLength`.
    std::optional<size_t> rowAxis;
    std::optional<size_t> columnAxis;
    std::optional<size_t> channelAxis; ///< A dimension whose elements stand side by side, like a pixel's colours.
    buffer::Shape position;            ///< Where the slice lies along the other dimensions.
    uint64_t rowLength = 1;
    std::optional<size_t> component; ///< Without it, all stand side by side.

    bool operator==(const Slicing &) const = default;
};

/// One number of a buffer.
struct Cell {
    uint64_t element = 0;
    size_t component = 0;

    bool operator==(const Cell &) const = default;
};

struct Rect {
    uint64_t x = 0;
    uint64_t y = 0;
    uint64_t width = 0;
    uint64_t height = 0;

    uint64_t area() const { return width * height; }
    bool operator==(const Rect &) const = default;
};

/// Values with their marks. A cell that has no finite value, or was never written, reads as NaN.
struct Samples {
    std::vector<double> values;
    std::vector<uint8_t> marks;

    void resize(size_t count);
};

/// A slice of a buffer as rows of numbers. It shares the buffer's bytes, never changes, and any thread may read it.
/// A cell's position is `row * columns() + column`.
class Plane
{
public:
    /// The subject has this source.
    Plane(std::shared_ptr<const Subject> subject, Source source, Slicing slicing);
    /// Every number of the buffer, in order, an element to a row.
    Plane(std::shared_ptr<const Subject> subject, Source source) : Plane(std::move(subject), source, {}) {}

    const std::shared_ptr<const Subject> &subject() const { return m_subject; }
    const run::Buffer &buffer() const { return m_subject->buffer; }
    Source source() const { return m_source; }
    const Slicing &slicing() const { return m_slicing; }
    /// The values that are shown, or from which reference() is subtracted. Null if none was ever written.
    const run::Values &values() const;
    /// What values() is compared with, if anything.
    const run::Values &reference() const;
    bool isDifference() const { return m_source == Source::Difference || m_source == Source::Change; }

    uint64_t rows() const { return m_rows; }
    uint64_t columns() const { return m_itemsPerRow * lanes(); }
    /// How many neighbouring columns make one item: an element's components, or a pixel's channels.
    uint64_t lanes() const { return m_lanes.size(); }
    /// Less than rows × columns if the last row is short.
    uint64_t size() const { return m_items * lanes(); }
    /// Whether no number of the buffer is left out.
    bool showsAll() const { return size() == buffer().layout.count() * buffer().layout.type.components.size(); }
    /// Whether each item directly follows the one before it in the buffer.
    bool isContiguous() const;

    Cell cellAt(uint64_t position) const;
    /// That of the element's first lane if the component is not shown. Nothing if the element is in another slice.
    std::optional<uint64_t> positionOf(Cell cell) const;
    bool holdsIntegers() const;

    /// Null unless its values are on another machine. Its cells must then be fetched before they are read.
    RemoteValues *remote() const;
    bool isAtHand(uint64_t position) const { return isAtHand(Rect{position, 0, 1, 1}); }
    /// In these two, a row that is too wide runs on into the next.
    bool isAtHand(const Rect &rect) const;
    /// Waits and throws as RemoteValues does.
    void fetch(const Rect &rect, const std::stop_token &stop) const;

    /// Replaces `to` with `count` cells. Those past size() are NaN and have no marks, as all are unless at hand.
    void read(Samples &to, uint64_t position, uint64_t count) const;
    /// Replaces `to` with the rectangle's cells, row by row.
    void read(Samples &to, const Rect &rect) const;
    uint8_t marksAt(uint64_t position) const;

private:
    uint64_t firstElementOf(uint64_t item) const;
    std::vector<uint64_t> elementsIn(const Rect &rect) const;
    void readCells(double *values, uint8_t *marks, uint64_t position, uint64_t count) const;
    void readLane(std::span<double> values, uint8_t *marks, Cell first) const;

    std::shared_ptr<const Subject> m_subject;
    Source m_source;
    Slicing m_slicing;
    std::vector<Cell> m_lanes; ///< Their elements are counted from the item's first.
    uint64_t m_first = 0;
    uint64_t m_items = 0;
    uint64_t m_rows = 0;
    uint64_t m_itemsPerRow = 1;
    uint64_t m_rowStride = 1;
    uint64_t m_columnStride = 1;
    std::vector<buffer::Tolerance> m_tolerances; ///< Empty if nothing differs from the reference.
};

} // namespace wg::cells
