#pragma once

#include "core/buffer/View.h"

#include <functional>
#include <memory>

// The file formats behind DataFile.h. A reader throws an Error that gives the cause, and for text the line.

namespace wg::buffer::formats {

/// What the numbers are wanted for.
struct Wanted {
    std::optional<ElementType> type;
    uint64_t count = 0; ///< Of elements, if the buffer has a shape already.
    bool values = true; ///< If false, the layout alone.
};

/// A file's numbers, little-endian and in C order. Its type is a scalar or a struct.
struct Array {
    Layout layout;
    const std::byte *data = nullptr; ///< Into the file's bytes, or `storage`. It may be unaligned.
    std::unique_ptr<std::byte[]> storage;
    bool isText = false; ///< The file does not say which type its numbers have.

    std::byte *allocate()
    {
        storage = std::make_unique_for_overwrite<std::byte[]>(layout.bytes());
        data = storage.get();
        return storage.get();
    }
};

using Sink = std::function<void(std::string_view)>;

inline constexpr std::string_view npyMagic = "\x93NUMPY";

Array readNpy(std::string_view file, const Wanted &wanted);
void writeNpy(const View &view, const Sink &sink);

/// Rows of numbers: CSV, TSV, or what `numpy.savetxt` writes.
Array readTable(std::string_view text, const Wanted &wanted);
/// A line of dimensions, and then the numbers.
Array readCourseText(std::string_view text, const Wanted &wanted);
void writeCsv(const View &view, const Sink &sink);

Array readImage(std::string_view file, const Wanted &wanted);
void writePng(const View &view, const Sink &sink);

} // namespace wg::buffer::formats
