#include "core/run/engine/CompileCache.h"

#include <algorithm>

namespace wg::run {

Code CompileCache::compile(const compile::Request &request)
{
    constexpr size_t capacity = 8;

    Entry entry;
    if (const auto found = std::ranges::find(m_entries, request, &Entry::request); found != m_entries.end()) {
        entry = std::move(*found);
        m_entries.erase(found);
    }
    if (!entry.code || entry.headerStamps != stamps(entry.code->headers)) {
        const auto start = std::filesystem::file_time_type::clock::now();
        Code code = std::make_shared<compile::Result>(compile::compile(request));
        entry = {request, code, stamps(code->headers)};
        // A header that was saved during the compile may have been read before that.
        const auto isFresh = [&](const auto &stamp) { return stamp.first >= start; };
        if (!code->succeeded() || std::ranges::any_of(entry.headerStamps, isFresh))
            return code;
    }
    m_entries.push_front(std::move(entry));
    m_entries.resize(std::min(m_entries.size(), capacity));
    return m_entries.front().code;
}

CompileCache::Stamps CompileCache::stamps(const std::vector<std::string> &paths)
{
    Stamps stamps;
    for (const std::string &path : paths) {
        const std::filesystem::path file(std::u8string(path.begin(), path.end()));
        std::error_code ignored;
        stamps.emplace_back(last_write_time(file, ignored), file_size(file, ignored));
    }
    return stamps;
}

} // namespace wg::run
