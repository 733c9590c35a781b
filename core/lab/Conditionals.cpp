#include "core/lab/Conditionals.h"

namespace wg::lab {

void Conditionals::follow(Tokens line, const Test &holds)
{
    const std::string_view word = line.empty() ? std::string_view() : line[0].text;
    const auto enter = [&] {
        const std::optional<bool> verdict = word == "else" ? true : holds(line);
        return !verdict ? Branch::Possible : *verdict ? Branch::Taken : Branch::Awaited;
    };
    if (word.starts_with("if")) {
        m_branches.push_back(isActive() ? enter() : Branch::Past);
    } else if ((word == "elif" || word == "else") && !m_branches.empty()) {
        Branch &branch = m_branches.back();
        branch = branch == Branch::Taken || branch == Branch::Past ? Branch::Past : enter();
    } else if (word == "endif" && !m_branches.empty()) {
        m_branches.pop_back();
    }
}

bool Conditionals::isActive() const
{
    return m_branches.empty() || m_branches.back() == Branch::Taken || m_branches.back() == Branch::Possible;
}

} // namespace wg::lab
