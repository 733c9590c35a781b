#include "core/cpu/native/RegisterFile.h"

#include <algorithm>
#include <utility>

namespace wg::cpu::native {

RegisterFile::RegisterFile(unsigned registers, size_t valueCount, const std::vector<std::vector<ValueId>> &uses,
                           Evict evict)
    : m_holders(registers), m_registerOf(valueCount), m_usesLeft(valueCount), m_evict(std::move(evict))
{
    while (registers > 0)
        m_free.push_back(--registers);
    for (auto step = uint32_t(uses.size()); step-- > 0;)
        for (const ValueId value : uses[step])
            m_usesLeft[value].push_back(step);
}

unsigned RegisterFile::place(ValueId value)
{
    if (m_free.empty()) {
        const auto furthest = std::max_element(m_holders.begin(), m_holders.end(), [&](const auto &a, const auto &b) {
            return m_usesLeft[*a].back() < m_usesLeft[*b].back();
        });
        m_free.push_back(unsigned(furthest - m_holders.begin()));
        m_evict(**furthest, m_free.back());
        m_registerOf[**furthest].reset();
    }
    const unsigned index = m_free.back();
    m_free.pop_back();
    m_holders[index] = value;
    m_registerOf[value] = index;
    return index;
}

void RegisterFile::use(ValueId value)
{
    m_usesLeft[value].pop_back();
    if (m_usesLeft[value].empty())
        m_free.push_back(*std::exchange(m_registerOf[value], std::nullopt));
}

} // namespace wg::cpu::native
