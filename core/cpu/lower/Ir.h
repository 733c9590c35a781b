#pragma once

#include "core/cpu/program/Op.h"

#include <optional>

/// A function between PTX and a Program: basic blocks of ops whose operands do not have slots yet.
namespace wg::cpu::lower {

struct Ref {
    enum class Kind : uint8_t {
        Constant,   ///< `index` is into Program::constants.
        Register,   ///< `index` is the function's own.
        Linkage,    ///< Carries an argument, a result, the return address or the stack pointer between functions.
        Temporary,  ///< What a Register becomes if it lives within a block; `index` counts within its width.
        Persistent, ///< What any other Register becomes.
    };

    Kind kind = Kind::Constant;
    Width width = Width::Word;
    uint32_t index = 0;

    bool isRegister() const { return kind == Kind::Register; }
    auto operator<=>(const Ref &) const = default;
};

constexpr Ref stackPointer{Ref::Kind::Linkage, Width::DoubleWord, 0};
constexpr Ref returnAddress{Ref::Kind::Linkage, Width::Word, 0};

/// Where the argument or the result at this position is passed.
constexpr Ref passedValue(size_t position, Width width)
{
    return {Ref::Kind::Linkage, width, uint32_t(position + 1)};
}

struct Node {
    Op op;
    std::vector<Ref> outputs;
    std::vector<Ref> inputs;
    std::vector<uint32_t> targets; ///< Blocks; for a Call, the functions that it may reach.
};

/// Threads can wait only at the start of a block. Only its last node can jump, call or wait.
struct Block {
    std::vector<Node> nodes;
    std::optional<uint32_t> next; ///< Where threads go that do not jump.

    const Node *lastIf(OpKind kind) const
    {
        return !nodes.empty() && nodes.back().op.kind == kind ? &nodes.back() : nullptr;
    }

    std::vector<uint32_t> successors() const
    {
        std::vector<uint32_t> all;
        if (!nodes.empty() && !lastIf(OpKind::Call))
            all = nodes.back().targets;
        if (next)
            all.push_back(*next);
        return all;
    }
};

struct Routine {
    const ptx::Function *function = nullptr;
    std::vector<Block> blocks; ///< The first is the entry, and nothing jumps to it.
    std::vector<Width> registers;
    uint32_t frameBytes = 0;

    /// By block.
    std::vector<uint32_t> countPredecessors() const
    {
        std::vector<uint32_t> counts(blocks.size());
        for (const Block &block : blocks)
            for (const uint32_t successor : block.successors())
                ++counts[successor];
        return counts;
    }

    Ref newRegister(Width width)
    {
        registers.push_back(width);
        return {Ref::Kind::Register, width, uint32_t(registers.size() - 1)};
    }
};

} // namespace wg::cpu::lower
