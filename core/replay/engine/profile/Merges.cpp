#include "core/replay/engine/profile/Merges.h"

#include "core/check/kernel/Flow.h"
#include "core/check/kernel/Kernel.h"

#include <algorithm>
#include <map>
#include <utility>

namespace wg::replay {
namespace {

constexpr uint32_t widestAccess = 16;

/// A value is `rest` plus some multiple of `step`, a power of two up to widestAccess. A step of 0 has no value yet.
struct LowBits {
    uint32_t step = 0;
    uint32_t rest = 0;

    static LowBits of(uint64_t step, uint64_t rest)
    {
        step = uint64_t{1} << std::countr_zero(step | widestAccess);
        return {uint32_t(step), uint32_t(rest % step)};
    }

    LowBits plus(LowBits other) const { return of(step | other.step, rest + other.rest); }
    LowBits times(LowBits other) const
    {
        return of(step * other.step | step * other.rest | rest * other.step, rest * other.rest);
    }
    LowBits either(LowBits other) const { return step ? of(step | other.step | (rest ^ other.rest), rest) : other; }
    bool operator==(const LowBits &) const = default;
};

constexpr LowBits anyBits{1, 0};

/// An address in shared memory, as a constant and multiples of registers.
struct LinearForm {
    std::map<uint32_t, uint64_t> factors;
    uint64_t constant = 0;
};

/// What is known of the low bits of a function's registers.
class Alignments
{
public:
    Alignments(const cpu::Program &program, const ptx::Function &function)
        : m_program(program), m_function(function), m_registers(function.registers.size()),
          m_definitions(function.registers.size())
    {
        for (const ptx::Instruction &instruction : function.body)
            if (check::Flow::hasResult(instruction))
                for (const ptx::Operand &item : instruction.operands[0].parts())
                    if (item.kind == ptx::Operand::Kind::Register)
                        m_definitions[item.index].push_back(&instruction);
        for (bool changed = true; std::exchange(changed, false);) {
            for (const ptx::Instruction &instruction : function.body) {
                if (instruction.operands.empty() || !check::Flow::hasResult(instruction))
                    continue;
                const LowBits result = resultOf(instruction);
                for (const ptx::Operand &item : instruction.operands[0].parts()) {
                    if (item.kind == ptx::Operand::Kind::Register && result.step != 0) {
                        LowBits &known = m_registers[item.index];
                        const LowBits now = known.either(result);
                        changed |= std::exchange(known, now) != now;
                    }
                }
            }
        }
    }

    /// NVVM reaches neighbouring elements by different sums, which come to the same once like terms are gathered.
    LinearForm formOf(const ptx::Operand &address) const
    {
        LinearForm form;
        gather(address, 1, 0, form);
        std::erase_if(form.factors, [](const auto &term) { return term.second == 0; });
        return form;
    }

    LowBits bitsOf(const LinearForm &form) const
    {
        LowBits bits = LowBits::of(0, form.constant);
        for (const auto &[index, factor] : form.factors)
            bits = bits.plus((m_registers[index].step ? m_registers[index] : anyBits).times(LowBits::of(0, factor)));
        return bits;
    }

private:
    std::optional<uint32_t> sharedOffsetOf(const ptx::Operand &operand) const
    {
        using enum ptx::Operand::Kind;
        if (operand.kind != LocalVariable && operand.kind != ModuleVariable)
            return std::nullopt;
        const ptx::Variable &variable =
            (operand.kind == LocalVariable ? m_function.variables : m_program.module->variables)[operand.index];
        for (const cpu::Region &region : m_program.sharedRegions)
            if (variable.space == ptx::Space::Shared && (variable.isExtern || region.name == variable.name))
                return region.offset;
        return std::nullopt;
    }

    /// Whether its result is a sum of multiples of its operands.
    bool isLinear(const ptx::Instruction &made) const
    {
        using enum ptx::Operand::Kind;
        const auto isTerm = [&](const ptx::Operand &each) {
            return each.kind == Register || each.kind == Integer || sharedOffsetOf(each);
        };
        if (!std::ranges::all_of(made.operands, isTerm) || made.has("hi") ||
            std::ranges::any_of(made.types, [](ptx::Type type) { return ptx::isFloat(type) || byteSize(type) < 4; }))
            return false;
        const std::string_view opcode = made.opcode;
        if (opcode == "shl" || opcode == "mul" || opcode == "mad")
            return made.operands[2].kind == Integer;
        if (opcode == "or")
            return made.operands[2].kind == Integer && of(made.operands[1]).rest == 0 &&
                   uint64_t(made.operands[2].value) < of(made.operands[1]).step;
        return opcode == "mov" || opcode == "cvt" || opcode == "add" || opcode == "sub";
    }

    void gather(const ptx::Operand &operand, uint64_t factor, int depth, LinearForm &form) const
    {
        constexpr int maxDepth = 10;
        form.constant += factor * (operand.value + sharedOffsetOf(operand).value_or(0));
        if (operand.kind != ptx::Operand::Kind::Register)
            return;
        const auto &definitions = m_definitions[operand.index];
        if (definitions.size() != 1 || depth == maxDepth || !isLinear(*definitions.front())) {
            form.factors[operand.index] += factor;
            return;
        }
        const ptx::Instruction &made = *definitions.front();
        const bool scales = made.opcode == "shl" || made.opcode == "mul" || made.opcode == "mad";
        const uint64_t number = scales ? made.operands[2].value : 1;
        gather(made.operands[1], made.opcode == "shl" ? factor << number % 64 : factor * number, depth + 1, form);
        if (const size_t addend = scales ? 3 : 2; addend < made.operands.size())
            gather(made.operands[addend], made.opcode == "sub" ? -factor : factor, depth + 1, form);
    }

    LowBits of(const ptx::Operand &operand) const
    {
        using enum ptx::Operand::Kind;
        const LowBits number = LowBits::of(0, operand.value);
        if (operand.kind == Register)
            return m_registers[operand.index].step ? m_registers[operand.index].plus(number) : LowBits{};
        const std::optional<uint32_t> start = sharedOffsetOf(operand);
        return start || operand.kind == Integer ? number.plus(LowBits::of(0, start.value_or(0))) : anyBits;
    }

    LowBits resultOf(const ptx::Instruction &instruction) const
    {
        static constexpr std::string_view known[] = {"mov", "cvt", "add", "sub", "mul",
                                                     "mad", "shl", "and", "or",  "selp"};
        const std::string_view opcode = instruction.opcode;
        if (std::ranges::count(known, opcode) == 0 || instruction.operands.size() < 2 || instruction.has("hi") ||
            instruction.operands[0].kind != ptx::Operand::Kind::Register ||
            std::ranges::any_of(instruction.types, ptx::isFloat))
            return anyBits;
        std::array<LowBits, 3> in{anyBits, anyBits, anyBits};
        for (size_t at = 1; at < std::min(instruction.operands.size(), in.size() + 1); ++at)
            if ((in[at - 1] = of(instruction.operands[at])).step == 0)
                return {};
        const auto [a, b, c] = in;
        if (opcode == "mov" || opcode == "cvt")
            return a;
        if (opcode == "add" || opcode == "sub")
            return a.plus(opcode == "add" ? b : LowBits::of(b.step, -uint64_t{b.rest}));
        if (opcode == "mul" || opcode == "mad")
            return opcode == "mul" ? a.times(b) : a.times(b).plus(c);
        if (const ptx::Operand &count = instruction.operands.back(); opcode == "shl")
            return a.times(count.kind == ptx::Operand::Kind::Integer ? LowBits::of(0, uint64_t{1} << (count.value & 31))
                                                                     : anyBits);
        if (opcode == "and")
            return LowBits::of(std::max(LowBits::of(a.step | a.rest, 0).step, LowBits::of(b.step | b.rest, 0).step), 0);
        return opcode == "or" ? LowBits::of(a.step | b.step, a.rest | b.rest) : a.either(b);
    }

    const cpu::Program &m_program;
    const ptx::Function &m_function;
    std::vector<LowBits> m_registers;
    std::vector<std::vector<const ptx::Instruction *>> m_definitions; ///< By register.
};

/// Accesses in one direction that nothing stands between, by their base and then by their offset.
class Run
{
public:
    Run(const cpu::Program &program, std::vector<Merge> &merges) : m_program(program), m_merges(merges) {}

    void add(const cpu::Op &op)
    {
        if (m_kind != op.kind)
            close();
        m_kind = op.kind;
        const ptx::Operand &address = op.instruction->operands[op.kind == cpu::OpKind::Load ? 1 : 0];
        const Alignments &alignments = m_alignments.try_emplace(op.function, m_program, *op.function).first->second;
        const LinearForm form = alignments.formOf(address);
        if (check::accessBytes(op) >= 4)
            m_bases[form.factors].try_emplace(
                int64_t(form.constant), Member{m_program.indexOf(op), check::accessBytes(op), alignments.bitsOf(form)});
    }

    void close()
    {
        for (auto &[base, members] : m_bases)
            for (const uint32_t width : {widestAccess, widestAccess / 2})
                join(members, width);
        m_bases.clear();
    }

private:
    struct Member {
        uint32_t op;
        uint32_t bytes;
        LowBits bits;
    };

    void join(std::map<int64_t, Member> &members, uint32_t width)
    {
        for (auto first = members.begin(); first != members.end();) {
            const LowBits bits = first->second.bits;
            const int64_t start = first->first - bits.rest % width;
            const auto end = bits.step >= width ? members.lower_bound(start + width) : std::next(first);
            uint32_t covered = 0;
            for (auto member = first; member != end; ++member)
                covered += member->second.bytes;
            // A load may fetch a word that nobody uses.
            if (std::next(first) == end ||
                covered + (m_kind == cpu::OpKind::Load && width == widestAccess ? 4 : 0) < width) {
                first = end;
                continue;
            }
            for (auto member = first; member != end; ++member)
                m_merges[member->second.op] = {member != first, width};
            first = members.erase(first, end);
        }
    }

    const cpu::Program &m_program;
    std::vector<Merge> &m_merges;
    std::map<const ptx::Function *, Alignments> m_alignments;
    cpu::OpKind m_kind = cpu::OpKind::Load;
    std::map<std::map<uint32_t, uint64_t>, std::map<int64_t, Member>> m_bases;
};

/// What becomes of a load of four words: one of two words if only an aligned pair is used, and two of one for any other
/// pair.
Merge narrowed(const cpu::Op &op)
{
    if (op.kind != cpu::OpKind::Load || !op.instruction || op.outputs.size() != 4 || ptx::byteSize(op.type) != 4 ||
        op.instruction->opcode != "ld" || op.instruction->has("volatile"))
        return {};
    std::map<uint32_t, int> mentions;
    for (const ptx::Instruction &instruction : op.function->body)
        for (const ptx::Operand &operand : instruction.operands)
            for (const ptx::Operand &item : operand.parts())
                if (item.kind == ptx::Operand::Kind::Register)
                    ++mentions[item.index];
    std::vector<uint32_t> used;
    uint32_t offset = 0;
    for (const ptx::Operand &item : op.instruction->operands[0].parts()) {
        if (item.kind == ptx::Operand::Kind::Register && mentions[item.index] > 1)
            used.push_back(offset);
        offset += 4;
    }
    if (used.size() != 2)
        return {};
    return used[0] / 8 == used[1] / 8 ? Merge{.bytes = 8, .parts = {used[0]}} : Merge{.bytes = 4, .parts = used};
}

} // namespace

std::vector<Merge> mergesOf(const cpu::Program &program)
{
    using enum cpu::OpKind;
    std::vector<Merge> merges(program.ops.size());
    std::vector<bool> isTarget(program.ops.size());
    for (const cpu::Op &op : program.ops) {
        merges[program.indexOf(op)] = narrowed(op);
        if (op.jumps())
            isTarget[op.target] = true;
    }
    Run run(program, merges);
    for (const cpu::Op &op : program.ops) {
        const bool accesses = op.kind == Load || op.kind == Store;
        const bool joins =
            accesses && op.space == ptx::Space::Shared && op.instruction && !op.instruction->has("volatile");
        const bool isApart = op.kind == Move || op.kind == Compute ||
                             (accesses && op.space != ptx::Space::Shared && op.space != ptx::Space::Generic);
        if (isTarget[program.indexOf(op)] || (!joins && !isApart))
            run.close();
        if (joins)
            run.add(op);
    }
    return merges;
}

} // namespace wg::replay
