#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stop_token>
#include <string>

namespace wg::run {

/// A program's standard input on its way from the client. Any thread may use it.
class InputQueue
{
public:
    /// Empty text is the end of the input.
    void add(std::string text)
    {
        const std::lock_guard lock(m_mutex);
        m_texts.push_back(std::move(text));
        m_added.notify_one();
    }

    /// Waits for the next text. Empty after a stop.
    std::string take(const std::stop_token &stop)
    {
        std::unique_lock lock(m_mutex);
        if (!m_added.wait(lock, stop, [this] { return !m_texts.empty(); }))
            return {};
        std::string text = std::move(m_texts.front());
        m_texts.pop_front();
        return text;
    }

    void clear()
    {
        const std::lock_guard lock(m_mutex);
        m_texts.clear();
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_added;
    std::deque<std::string> m_texts;
};

} // namespace wg::run
