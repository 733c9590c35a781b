#pragma once

#include <cstddef>
#include <vector>

namespace wg::cpu {

/// The results of one op for the few keys that it meets again and again. If they prove to be many, it gives up.
template <class Key, class Result>
class Memo
{
public:
    /// Null once it has given up. The result is valid until the next call.
    template <class Compute>
    const Result *find(const Key &key, Compute &&compute)
    {
        // A loop meets its keys in the same order each time round, so the search starts where the last one ended.
        for (size_t tried = 0; tried < m_keys.size(); ++tried) {
            if (m_keys[m_last] == key)
                return &m_results[m_last];
            m_last = m_last + 1 == m_keys.size() ? 0 : m_last + 1;
        }
        if (m_hasGivenUp || m_keys.size() == capacity) {
            *this = {};
            m_hasGivenUp = true;
            return nullptr;
        }
        m_last = m_keys.size();
        m_keys.push_back(key);
        return &m_results.emplace_back(compute());
    }

    bool hasGivenUp() const { return m_hasGivenUp; }
    void forgive() { m_hasGivenUp = false; }

private:
    static constexpr size_t capacity = 48;

    std::vector<Key> m_keys;
    std::vector<Result> m_results;
    size_t m_last = 0;
    bool m_hasGivenUp = false;
};

} // namespace wg::cpu
