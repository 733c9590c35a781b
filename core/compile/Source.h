#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace wg::compile {

constexpr size_t maxSourceBytes = size_t{8} << 20;

/// A file's bytes as the compilers and the directive parser want them: no BOM, UTF-16 and UTF-32 as UTF-8, and every
/// line ending in LF. Lines and byte columns are kept. Throws Error for what is too large or is not text.
std::string decodeSource(std::string_view bytes);

/// Reads and decodes a file. Throws Error, with the reason, if it cannot.
/// A text in `unsaved`, by its path, stands in for the file.
std::string readSource(const std::string &path, const std::map<std::string, std::string> &unsaved = {});

/// What a source defines, by a look at its tokens. It needs no NVRTC.
struct Outline {
    bool hasMain = false;
    bool hasKernels = false;
};

Outline outline(std::string_view source);

} // namespace wg::compile
