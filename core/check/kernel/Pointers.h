#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wg::cpu {
struct Program;
}

namespace wg::check {

/// A set of the things that a pointer can come from: a kernel's parameters, and variables. Several may share a bit.
using Sources = uint64_t;

/// What each access of a kernel may touch. It errs towards more, so arrays that it shows to be free of races, such as
/// those that are only read, need not be watched.
class Pointers
{
public:
    explicit Pointers(const cpu::Program &program);

    static constexpr Sources everything = ~Sources{0};
    /// A pointer that was kept in memory, which may be to any array.
    static constexpr Sources stored = Sources{1} << 63;

    Sources ofOp(uint32_t index) const { return m_ofOp[index]; }
    static Sources ofParameter(size_t index);
    /// None for a variable that the kernel does not name.
    Sources ofVariable(std::string_view symbol) const;

private:
    class Solver;

    std::vector<Sources> m_ofOp;
    std::unordered_map<std::string_view, Sources> m_ofVariable;
};

} // namespace wg::check
