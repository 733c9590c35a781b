#include "core/cpu/isa/Fragment.h"
#include "core/cpu/rewrite/Expansions.h"

#include <algorithm>
#include <bit>
#include <map>

namespace wg::cpu::rewrite {
namespace {

/// These instructions are one access by the whole warp, whichever lane makes which part of it here.
void syncWarp(Builder &builder)
{
    builder.emit("bar.warp.sync", {integer(0xFFFFFFFF)});
}

/// A lane's place in its warp: which group of four, and which of the four.
struct Quad {
    Operand group;
    Operand member;

    explicit Quad(Builder &builder)
    {
        const Operand lane = builder.compute("mov.u32", {laneId()});
        group = builder.compute("shr.u32", {lane, integer(2)});
        member = builder.compute("and.b32", {lane, integer(3)});
    }
};

/// Loads or stores one register that is made of `count` elements, each `bytes` long, at `addressOf(element)`.
template <class AddressOf>
void accessPieces(Builder &builder, const ptx::Instruction &original, const Operand &value, unsigned count,
                  unsigned bytes, AddressOf addressOf)
{
    static constexpr const char *loads[] = {"ld.b8", "ld.b16", "ld.b32", "ld.b64"};
    static constexpr const char *stores[] = {"st.b8", "st.b16", "st.b32", "st.b64"};
    const bool isStore = original.has("store");
    std::vector<Operand> pieces(count, value);
    if (count > 1)
        std::ranges::generate(pieces, [&] { return builder.newRegister(bytes == 1 ? ptx::Type::B8 : ptx::Type::B16); });
    if (count > 1 && isStore)
        builder.emit("mov.b32", {list(pieces), value});
    for (unsigned piece = 0; piece < count; ++piece) {
        const Operand address = addressOf(piece);
        const int size = std::countr_zero(bytes);
        copySpace(isStore ? builder.emit(stores[size], {address, pieces[piece]})
                          : builder.emit(loads[size], {pieces[piece], address}),
                  original);
    }
    if (count > 1 && !isStore)
        builder.emit("mov.b32", {value, list(pieces)});
}

} // namespace

bool expandFragmentAccess(Builder &builder, const ptx::Instruction &instruction)
{
    const std::optional<isa::Fragment> fragment = isa::accessedFragment(instruction);
    const std::vector<Operand> &operands = instruction.operands;
    const bool isStore = instruction.has("store");
    if (!fragment || operands.size() < 2 || operands[isStore].parts().size() != fragment->registers)
        return false;
    const std::span<const Operand> values = operands[isStore].parts();
    const Operand &origin = operands[!isStore];
    // In memory the matrix is a sequence of strides, which are either the fragment's lines or run across them.
    const bool alongLines = instruction.has("col") == fragment->linesAreColumns;
    if (!alongLines && fragment->bits < 8)
        return false;

    syncWarp(builder);
    const Operand stride = operands.size() > 2 ? operands[2] : integer(alongLines ? fragment->length : fragment->lines);
    const Operand wideStride = builder.compute("cvt.s64.s32", {stride});
    const Operand strideBytes =
        builder.compute("shr.s64", {builder.compute("mul.lo.s64", {wideStride, integer(fragment->bits)}), integer(3)});
    const Quad quad(builder);
    const Operand across =
        alongLines ? quad.group : builder.compute("mul.lo.u32", {quad.member, integer(fragment->run)});
    const Operand within =
        builder.compute("mad.wide.u32",
                        {alongLines ? quad.member : quad.group,
                         integer((alongLines ? fragment->run : 1) * fragment->bits / 8), builder.baseOf(origin)},
                        ptx::Type::U64);
    std::map<unsigned, Operand> starts;
    starts[0] = builder.compute("mad.lo.s64", {builder.compute("cvt.u64.u32", {across}), strideBytes, within});
    const auto addressOf = [&](unsigned element) {
        const isa::Fragment::Cell cell = fragment->cell(0, element);
        const unsigned strides = alongLines ? cell.line : cell.at;
        if (!starts.contains(strides))
            starts[strides] = builder.compute("mad.lo.s64", {strideBytes, integer(strides), starts[0]});
        return addressAt(starts[strides], origin.value + (alongLines ? cell.at : cell.line) * fragment->bits / 8);
    };

    const unsigned perRegister = fragment->perRegister();
    const unsigned distinct = fragment->distinctElements() / perRegister;
    const unsigned pieces = alongLines ? 1 : perRegister;
    for (unsigned at = 0; at < distinct; ++at)
        accessPieces(builder, instruction, values[at], pieces, perRegister * fragment->bits / 8 / pieces,
                     [&](unsigned piece) { return addressOf(at * perRegister + piece); });
    for (unsigned at = distinct; at < values.size(); ++at)
        builder.emit("mov.b32", {values[at], values[at % distinct]});
    syncWarp(builder);
    return true;
}

bool expandMatrixLoad(Builder &builder, const ptx::Instruction &instruction)
{
    if (!instruction.has("m8n8") || !instruction.has("b16") || instruction.operands.size() != 2)
        return false;
    const Operand &rowAddress = instruction.operands[1];
    const bool transposes = instruction.has("trans");
    const unsigned pieces = transposes ? 2 : 1;

    syncWarp(builder);
    const Operand base = builder.baseOf(rowAddress);
    const Operand low = builder.compute("unpack.lo.b32.b64", {base});
    const Operand high = builder.compute("unpack.hi.b32.b64", {base});
    const Quad quad(builder);
    const Operand firstRow = transposes ? builder.compute("shl.b32", {quad.member, integer(1)}) : quad.group;
    unsigned firstLane = 0;
    for (const Operand &value : instruction.operands[0].parts()) {
        accessPieces(builder, instruction, value, pieces, 4 / pieces, [&](unsigned piece) {
            const Operand lane = builder.compute("add.u32", {firstRow, integer(firstLane + piece)});
            const auto fetch = [&](const Operand &word) {
                return builder.compute("shfl.sync.idx.b32", {word, lane, integer(31), integer(0xFFFFFFFF)});
            };
            const Operand row = builder.compute("mov.b64", {list({fetch(low), fetch(high)})});
            return addressAt(builder.compute("mad.wide.u32",
                                             {transposes ? quad.group : quad.member, integer(4 / pieces), row},
                                             ptx::Type::U64),
                             rowAddress.value);
        });
        firstLane += 8;
    }
    syncWarp(builder);
    return true;
}

} // namespace wg::cpu::rewrite
