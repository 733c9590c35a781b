#include "core/cpu/isa/MatrixShape.h"

#include "core/cpu/isa/Form.h"
#include "core/ptx/Module.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace wg::cpu::isa {
namespace {

constexpr std::string_view elementNames[] = {"f16", "bf16", "tf32", "f32", "f64", "s32", "s8", "u8", "s4", "u4", "b1"};
constexpr unsigned elementBits[] = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};

/// What changes nothing here, or is read by name.
constexpr std::string_view otherMatrixModifiers[] = {
    "sync",        "aligned",   "mma", "load", "store", "a",  "b",  "c",  "d",  "global", "shared",
    "shared::cta", "satfinite", "xor", "and",  "popc",  "rn", "rz", "rm", "rp", "sp",     "sp::ordered_metadata"};

} // namespace

std::optional<MatrixShape> MatrixShape::of(const ptx::Instruction &instruction)
{
    unsigned m = 0;
    unsigned n = 0;
    unsigned k = 0;
    std::vector<uint32_t> types;
    std::vector<bool> byColumn;
    for (const std::string_view modifier : instruction.modifiers) {
        if (const auto *name = std::ranges::find(elementNames, modifier); name != std::end(elementNames))
            types.push_back(uint32_t(name - elementNames));
        else if (modifier == "row" || modifier == "col")
            byColumn.push_back(modifier == "col");
        else if (std::ranges::count(otherMatrixModifiers, modifier) == 0 &&
                 std::sscanf(std::string(modifier).c_str(), "m%2un%2uk%3u", &m, &n, &k) != 3)
            return {};
    }
    // A load or a store names one type, and a `wmma.mma` of halves only those of D and C.
    if (types.size() == 1)
        types.assign(4, types[0]);
    else if (types.size() == 2)
        types.insert(types.begin() + 1, 2, uint32_t(Element::F16));
    const auto fits = [](unsigned size, unsigned least, unsigned most) {
        return std::has_single_bit(size) && size >= least && size <= most;
    };
    if (types.size() != 4 || !fits(m, 8, 32) || !fits(n, 8, 256 / m) || !fits(k, 4, 8192 / (2 * std::max(m, n))))
        return {};
    byColumn.resize(2);
    const bool isDouble = Element(types[0]) == Element::F64;
    const uint32_t rounding = Form(instruction).takeModes(0);
    return MatrixShape{
        .log2M = uint32_t(std::countr_zero(m)),
        .log2N = uint32_t(std::countr_zero(n)),
        .log2K = uint32_t(std::countr_zero(k)),
        .elements = types[1] | types[2] << 4 | types[3] << 8 | types[0] << 12,
        .isWmma = instruction.opcode == "wmma",
        .isSparse = instruction.has("sp") || instruction.has("sp::ordered_metadata"),
        .saturates = instruction.has("satfinite"),
        .usesXor = instruction.has("xor"),
        .detail = isDouble ? rounding : uint32_t(byColumn[0] | !byColumn[1] << 1),
    };
}

Fragment MatrixShape::fragment(Role role) const
{
    // The hardware multiplies 16 or more rows by 8 columns, so it makes a wide product as the transpose of a tall one.
    const bool isTransposed = n() > m();
    Fragment result{.bits = elementBits[unsigned(element(role))]};
    if (role == Role::A || role == Role::B) {
        result.lines = role == Role::A ? m() : n();
        result.length = role == Role::A && isSparse ? k() / 2 : k();
        result.run = result.perRegister();
        result.linesAreColumns = role == Role::B;
        result.pairsLines = (role == Role::A) != isTransposed;
    } else {
        result.lines = std::max(m(), n());
        result.length = std::min(m(), n());
        result.run = 2;
        result.linesAreColumns = isTransposed;
        result.pairsLines = true;
    }
    result.registers = result.distinctElements() * (isFourProducts() ? 4 : 1) / result.perRegister();
    if (isWmma && role <= Role::B && element(role) == Element::F16)
        result.registers = 8;
    return result;
}

std::optional<Fragment> accessedFragment(const ptx::Instruction &instruction)
{
    const std::optional<MatrixShape> shape = MatrixShape::of(instruction);
    if (!shape || instruction.has("mma"))
        return {};
    const Fragment fragment = shape->fragment(instruction.has("a")   ? Role::A
                                              : instruction.has("b") ? Role::B
                                                                     : Role::C);
    return fragment.hasWholeTiles() ? std::optional(fragment) : std::nullopt;
}

} // namespace wg::cpu::isa
