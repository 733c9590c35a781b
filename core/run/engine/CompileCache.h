#pragma once

#include "core/compile/Compile.h"

#include <deque>
#include <filesystem>
#include <memory>

namespace wg::run {

using Code = std::shared_ptr<const compile::Result>;

/// Remembers the last few successful compiles, for as long as their local headers stay as they were.
class CompileCache
{
public:
    Code compile(const compile::Request &request);

private:
    using Stamps = std::vector<std::pair<std::filesystem::file_time_type, uintmax_t>>;

    struct Entry {
        compile::Request request;
        Code code;
        Stamps headerStamps;
    };

    static Stamps stamps(const std::vector<std::string> &paths);

    std::deque<Entry> m_entries; ///< The most recently used is first.
};

} // namespace wg::run
