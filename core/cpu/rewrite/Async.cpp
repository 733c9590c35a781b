#include "core/cpu/isa/MemoryBarrier.h"
#include "core/cpu/rewrite/Expansions.h"

// An asynchronous copy is made at once, which is one of the orders that a GPU may choose.
namespace wg::cpu::rewrite {
namespace {

namespace barrier = isa::barrier;

void emitArrival(Builder &builder, const ptx::Instruction &original, Operand state, const Operand &address,
                 const Operand &count)
{
    if (state.kind == Operand::Kind::Sink)
        state = builder.newRegister(ptx::Type::B64);
    const Operand wideCount = count.kind == Operand::Kind::Register ? builder.compute("cvt.u64.u32", {count}) : count;
    const char *mnemonic =
        original.has("arrive_drop") ? "atom.acq_rel.cta.arrive_drop.b64" : "atom.acq_rel.cta.arrive.b64";
    copySpace(builder.emit(mnemonic, {state, address, wideCount}), original);
}

/// Copies `present` bytes, which may be fewer than the instruction's size, and fills the rest with zeros.
void emitCopy(Builder &builder, const Operand &to, const Operand &from, int64_t bytes, const Operand &present)
{
    static constexpr const char *loads[] = {"ld.global.b32", "ld.global.v2.b32", "ld.global.v4.b32"};
    static constexpr const char *stores[] = {"st.shared.b32", "st.shared.v2.b32", "st.shared.v4.b32"};
    std::vector<Operand> words(bytes / 4);
    for (Operand &word : words)
        word = builder.newRegister(ptx::Type::B32);
    const Operand data = bytes == 4 ? words[0] : list(words);

    if (present.kind == Operand::Kind::Integer && present.value >= bytes) {
        builder.emit(loads[bytes / 8], {data, from});
    } else {
        const Operand done = builder.newLabel();
        const auto stopIf = [&](const char *comparison, int64_t count) {
            const Operand stops = builder.compute(comparison, {present, integer(count)}, ptx::Type::Pred);
            builder.emit("bra", {done}).guard = stops;
        };
        for (const Operand &word : words)
            builder.emit("mov.b32", {word, integer(0)});
        const Operand isWhole = builder.compute("setp.ge.u32", {present, integer(bytes)}, ptx::Type::Pred);
        builder.emit(loads[bytes / 8], {data, from}).guard = isWhole;
        builder.emit("bra", {done}).guard = isWhole;
        for (int64_t at = 0; at + 1 < bytes; ++at) {
            stopIf("setp.le.u32", at);
            const Operand byte = builder.compute("ld.global.u8", {addressAt(from, at)}, ptx::Type::B32);
            builder.emit("bfi.b32", {words[at / 4], byte, words[at / 4], integer(at % 4 * 8), integer(8)});
        }
        builder.place(done);
    }
    builder.emit(stores[bytes / 8], {to, data});
}

} // namespace

bool expandAsyncCopy(Builder &builder, const ptx::Instruction &instruction)
{
    const std::vector<Operand> &operands = instruction.operands;
    if (!instruction.has("async") || instruction.has("bulk"))
        return false;
    if (instruction.has("commit_group") || instruction.has("wait_group") || instruction.has("wait_all"))
        return true;
    if (instruction.has("mbarrier") && operands.size() == 1) {
        // Without .noinc, the arrival only takes back a count that the instruction itself adds.
        emitArrival(builder, instruction, {}, operands[0], integer(instruction.has("noinc")));
        return true;
    }
    const int64_t bytes = operands.size() >= 3 ? operands[2].value : 0;
    if (bytes != 4 && bytes != 8 && bytes != 16)
        return false;
    Operand present = operands.size() > 3 ? operands[3] : operands[2];
    if (present.kind == Operand::Kind::Register && builder.function().registers[present.index].type == ptx::Type::Pred)
        present = builder.compute("selp.u32", {integer(0), integer(bytes), present});
    emitCopy(builder, operands[0], operands[1], bytes, present);
    return true;
}

bool expandMemoryBarrier(Builder &builder, const ptx::Instruction &instruction)
{
    const std::vector<Operand> &operands = instruction.operands;
    if (instruction.has("inval"))
        return true;
    if (operands.size() < 2 || instruction.has("expect_tx") || instruction.has("shared::cluster"))
        return false;
    if (instruction.has("init")) {
        const Operand state = builder.compute("mov.b64", {list({operands[1], operands[1]})});
        copySpace(builder.emit("st.b64", {operands[0], state}), instruction);
    } else if (instruction.has("arrive") || instruction.has("arrive_drop")) {
        emitArrival(builder, instruction, operands[0], operands[1], operands.size() > 2 ? operands[2] : integer(1));
    } else if (instruction.has("pending_count")) {
        builder.emit("cvt.u32.u64", {operands[0], operands[1]});
    } else if (instruction.has("test_wait") && operands.size() == 3) {
        const Operand state = builder.newRegister(ptx::Type::B64);
        copySpace(builder.emit("ld.acquire.cta.b64", {state, operands[1]}), instruction);
        Operand awaited = operands[2];
        if (instruction.has("parity"))
            awaited =
                builder.compute("shl.b64", {builder.compute("cvt.u64.u32", {awaited}), integer(barrier::phaseBit)});
        builder.emit("setp.lt.s64", {operands[0], builder.compute("xor.b64", {state, awaited}), integer(0)});
    } else {
        return false;
    }
    return true;
}

} // namespace wg::cpu::rewrite
