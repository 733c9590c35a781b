#pragma once

#include "core/cpu/isa/Lane.h"
#include "core/cpu/isa/Operation.h"

#include <initializer_list>
#include <string_view>

namespace wg::cpu::isa {

using ptx::Type;

/// An instruction being decoded. A decoder takes each modifier that it understands, and one that is left over
/// refuses the instruction. The instruction must outlive this.
class Form
{
public:
    explicit Form(const ptx::Instruction &instruction);

    const ptx::Instruction &instruction() const { return m_instruction; }
    bool is(std::string_view opcode) const;
    /// Type::None past the last one.
    Type type(size_t index = 0) const;
    /// How many values an operand has: those of its list, or 1.
    size_t valueCount(size_t operand) const;

    bool take(std::string_view modifier);
    /// The place in `modifiers` of the instruction's next modifier that is among them, or -1.
    int takeOneOf(std::initializer_list<std::string_view> modifiers);
    /// Takes a rounding mode and whichever of the Modes::Flag values in `allowed` the instruction has.
    uint32_t takeModes(uint32_t allowed);
    /// Whether every modifier but the types is taken, and the operands have this many values.
    bool isSpent(size_t values) const;
    bool isSpent() const;

private:
    const ptx::Instruction &m_instruction;
    uint64_t m_taken = 0;
};

/// The part of an Operation that computes. It is empty for a form that does not exist.
struct Functions {
    ScalarFunction scalar = nullptr;
    VectorFunction vector = nullptr;
    uint32_t variant = 0;
};

using Decoded = std::optional<Operation>;

Decoded operation(const Functions &functions, Type output, std::initializer_list<Type> inputs);

/// A meaning that is too rare to be worth a vector function.
template <auto meaning>
Functions scalar(uint32_t variant = 0)
{
    return {&Meaning<meaning>::template scalar<anyVariant>, nullptr, variant};
}

/// Calls `pick` with a value of the C++ type for an integer or bit type of 16 bits or more.
template <class Pick>
Functions forInteger(Type type, Pick pick)
{
    switch (type) {
    case Type::S16: return pick(int16_t{});
    case Type::S32: return pick(int32_t{});
    case Type::S64: return pick(int64_t{});
    case Type::B16:
    case Type::U16: return pick(uint16_t{});
    case Type::B32:
    case Type::U32: return pick(uint32_t{});
    case Type::B64:
    case Type::U64: return pick(uint64_t{});
    default: return {};
    }
}

constexpr bool isHalf(Type type)
{
    return type >= Type::F16 && type <= Type::BF16x2;
}

/// The families of instructions.
Decoded decodeInteger(Form &form);
Decoded decodeCarry(Form &form);
Decoded decodeBits(Form &form);
Decoded decodeCompare(Form &form);
Decoded decodeFloat(Form &form);
Decoded decodeHalf(Form &form);
Decoded decodeConvert(Form &form);
Decoded decodeVideo(Form &form);
std::optional<WarpOperation> decodeShuffle(Form &form);
std::optional<WarpOperation> decodeMatrix(Form &form);

} // namespace wg::cpu::isa
