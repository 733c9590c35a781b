#include "core/replay/engine/trace/Code.h"

#include "core/check/kernel/Flow.h"
#include "core/cpu/memory/Address.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/trace/LostAssignments.h"
#include "core/replay/engine/trace/Scene.h"

#include <algorithm>
#include <cstring>

namespace wg::replay {
namespace {

using ptx::DebugLocation;

/// The user's files, each read when it is first asked for.
class Texts
{
public:
    explicit Texts(const Stage &stage) : m_stage(stage) {}

    /// `file` is the number of a `.file`. A library's has no tokens.
    lab::Tokens tokensOf(const ptx::Module &module, int file)
    {
        const auto [entry, isNew] = m_texts.try_emplace(file);
        Text &text = entry->second;
        if (isNew) {
            text.whole = {.text = file == 1 ? std::string(m_stage.source()) : headerText(module, file), .line = 1};
            text.tokens = lab::tokenize(text.whole);
        }
        return text.tokens;
    }

private:
    struct Text {
        lab::Part whole;
        std::vector<lab::Token> tokens;
    };

    std::string headerText(const ptx::Module &module, size_t file) const
    {
        for (const std::string &header : m_stage.scenario().headers())
            if (file < module.files.size() && check::isSamePath(header, module.files[file]))
                return m_stage.scenario().headerText(header);
        return {};
    }

    const Stage &m_stage;
    std::map<int, Text> m_texts;
};

/// Writes the notes of the ops of the function that starts at `begin`.
class Annotator
{
public:
    Annotator(Code &code, Texts &texts, uint32_t begin)
        : m_code(code), m_texts(texts), m_ops(code.program.ops), m_function(*m_ops[begin].function),
          m_index(uint32_t(&m_function - code.program.module->functions.data())), m_begin(begin),
          m_end(code.program.endOfFunction(begin)), m_routine(code.routines[m_index]), m_opsOf(m_function.body.size())
    {}

    void run()
    {
        for (uint32_t at = m_begin; at < m_end; ++at)
            noteOp(at);
        hideSharedReturn();
        const ptx::DebugFunction &described = m_code.debug.functions[m_index];
        const auto notes = std::span(m_code.notes).subspan(m_begin, m_end - m_begin);
        if (described.scopes.empty() || std::ranges::none_of(notes, &OpNote::isStatement))
            return;
        m_routine.described = &described;
        noteScopes(described.scopes);
        for (uint32_t at = 0; at < m_function.body.size(); ++at)
            noteWriters(at);
        m_routine.firstRow = uint32_t(m_code.rowScalars.size());
        std::map<int, LostAssignments> lostByFile;
        for (const ptx::DebugVariable &variable : described.variables) {
            const int file = variable.file;
            const auto lost = lostByFile.try_emplace(file, m_function, m_code.debug, described, file,
                                                     m_texts.tokensOf(*m_code.program.module, file));
            m_routine.homes.push_back(house(variable, described.scopes[variable.scope], lost.first->second));
        }
    }

private:
    /// Where one op writes a register.
    struct Writer {
        uint32_t instruction;
        uint32_t op;
        cpu::Slot slot;
    };

    void noteOp(uint32_t at)
    {
        const cpu::Op &op = m_ops[at];
        OpNote &note = m_code.notes[at];
        note.function = m_index;
        if (!op.instruction || op.kind == cpu::OpKind::Undefine)
            return;
        m_opsOf[op.instruction - m_function.body.data()].push_back(at);
        const ptx::Location &location = op.instruction->location;
        const check::Place place = m_code.placeOf(at);
        note.isStatement = place && place == check::Place{location.file, location.line} && location.column != 0;
        const std::string_view opcode = op.instruction->opcode;
        note.mergesBits = opcode == "or" || opcode == "bfi" || opcode == "prmt" || opcode == "mov";
        if (op.jumps() && op.target <= at) {
            note.repeatsLine = true;
            for (uint32_t inside = op.target; inside < at; ++inside)
                note.repeatsLine &= !m_code.notes[inside].isStatement || m_code.placeOf(inside) == place;
        }
    }

    /// All `return` statements jump to one way out, which has the line of the last of them.
    void hideSharedReturn()
    {
        const std::vector<ptx::Instruction> &body = m_function.body;
        const auto leaves = [&](const ptx::Instruction &each) {
            const bool moves = each.opcode == "mov" || each.opcode == "cvt" || each.opcode == "ret" ||
                               each.opcode == "ld" || (each.opcode == "st" && each.has("param"));
            return moves && (each.location == body.back().location || each.location.line == 0);
        };
        const auto way = std::find_if_not(body.rbegin(), body.rend(), leaves).base();
        if (m_function.results.empty() || way == body.begin() || std::prev(way)->opcode != "bra" ||
            std::ranges::count(body.begin(), way, body.back().location, &ptx::Instruction::location) == 0)
            return;
        for (auto at = size_t(way - body.begin()); at < body.size(); ++at)
            for (const uint32_t op : m_opsOf[at])
                m_code.notes[op].isStatement = false;
    }

    /// Parents come before their children, so the innermost scope is the last to claim an op.
    void noteScopes(const std::vector<ptx::DebugScope> &scopes)
    {
        std::vector<uint16_t> inlined(scopes.size());
        for (uint32_t scope = 1; scope < scopes.size(); ++scope) {
            inlined[scope] = inlined[scopes[scope].parent] + !scopes[scope].inlinedFunction.empty();
            for (uint32_t at = scopes[scope].begin; at < scopes[scope].end; ++at) {
                for (const uint32_t op : m_opsOf[at]) {
                    m_code.notes[op].scope = scope;
                    m_code.notes[op].inlined = inlined[scope];
                }
            }
        }
    }

    /// An instruction writes its registers by one op, or else by a move for each.
    void noteWriters(uint32_t at)
    {
        const ptx::Instruction &instruction = m_function.body[at];
        if (instruction.operands.empty() || !check::Flow::hasResult(instruction) || instruction.opcode == "call")
            return;
        std::vector<const ptx::Operand *> targets;
        for (const ptx::Operand &item : instruction.operands[0].parts())
            targets.push_back(&item);
        std::vector<Writer> moves;
        std::vector<Writer> whole;
        for (const uint32_t op : m_opsOf[at]) {
            if (m_ops[op].kind == cpu::OpKind::Move) {
                moves.push_back({at, op, m_ops[op].outputs[0]});
            } else if (m_ops[op].outputs.size() >= targets.size()) {
                whole.clear();
                for (const cpu::Slot slot : m_ops[op].outputs)
                    whole.push_back({at, op, slot});
            }
        }
        const std::vector<Writer> &writers = moves.size() == targets.size() ? moves : whole;
        for (size_t index = 0; index < std::min(targets.size(), writers.size()); ++index)
            if (targets[index]->kind == ptx::Operand::Kind::Register && !targets[index]->bracketed)
                m_writers[targets[index]->index].push_back(writers[index]);
    }

    OpNote *noteFrom(uint32_t instruction)
    {
        return instruction < m_opsOf.size() && !m_opsOf[instruction].empty() ? &m_code.notes[m_opsOf[instruction][0]]
                                                                             : nullptr;
    }

    /// Its number, after making each op that writes it say so.
    uint32_t follow(uint32_t ptxRegister)
    {
        const auto [entry, isNew] = m_followed.try_emplace(ptxRegister, m_routine.registers);
        if (isNew) {
            for (const Writer &writer : m_writers[ptxRegister])
                m_code.notes[writer.op].results.push_back({writer.slot, entry->second});
            ++m_routine.registers;
        }
        return entry->second;
    }

    Home house(const ptx::DebugVariable &variable, const ptx::DebugScope &scope, const LostAssignments &lost)
    {
        const auto isRow = [](const DebugLocation &at) {
            return at.kind == DebugLocation::Kind::Register || at.kind == DebugLocation::Kind::Constant;
        };
        const bool isBool = m_code.debug.plain(variable.type).kind == ptx::DebugType::Kind::Bool;
        const auto [assignments, mayBeLost] = isBool ? lost.ofBool(variable) : LostAssignments::Comparisons{};
        if (std::ranges::none_of(variable.locations, isRow) && (assignments.empty() || !variable.locations.empty()))
            return variable.locations.empty() ? Home{.mayBeLost = mayBeLost} : homeInMemory(variable.locations.front());

        const uint32_t row = m_routine.rows++;
        m_code.rowScalars.push_back(scalarOf(m_code.debug.plain(variable.type)));
        if (OpNote *note = variable.scope == 0 ? nullptr : noteFrom(scope.begin))
            note->forgottenRows.push_back(row);
        for (const uint32_t at : assignments) {
            const uint32_t result = m_function.body[at].operands[0].index;
            bindWriters({.index = result, .begin = at, .end = at + 1}, follow(result), row);
        }
        for (const DebugLocation &location : variable.locations) {
            OpNote::Binding binding{.row = row, .constant = uint64_t(location.offset)};
            bool binds = true;
            if (location.kind == DebugLocation::Kind::Register) {
                binding.source = follow(location.index);
                // What a register holds as its scope begins is left from an earlier round, unless it is set outside.
                binds = !bindWriters(location, *binding.source, row) || location.begin != scope.begin;
            } else if (location.kind != DebugLocation::Kind::Constant) {
                const uint64_t at = homeInMemory(location).at - cpu::address::regionIn(cpu::address::parameterSegment);
                binds = at < m_code.arguments.size();
                if (binds)
                    std::memcpy(&binding.constant, &m_code.arguments[at],
                                std::min<size_t>(8, m_code.arguments.size() - at));
            }
            if (OpNote *note = binds ? noteFrom(lost.placeOfConstant(variable).value_or(location.begin)) : nullptr)
                note->bindings.push_back(binding);
        }
        return {Home::Kind::Row, row, mayBeLost};
    }

    /// Whether all the register's writers are within the stretch.
    bool bindWriters(const DebugLocation &location, uint32_t followed, uint32_t row)
    {
        bool areAllWithin = true;
        for (const Writer &writer : m_writers[location.index]) {
            const bool isWithin = writer.instruction >= location.begin && writer.instruction < location.end;
            areAllWithin &= isWithin;
            if (isWithin)
                std::ranges::find(m_code.notes[writer.op].results, followed, &OpNote::Result::target)
                    ->rows.push_back(row);
        }
        return areAllWithin;
    }

    Home homeInMemory(const DebugLocation &location) const
    {
        const bool isLocal = location.kind == DebugLocation::Kind::LocalVariable;
        const ptx::Variable &variable =
            (isLocal ? m_function.variables : m_code.program.module->variables)[location.index];
        const auto at = [&](uint64_t address) { return Home{Home::Kind::Memory, address + location.offset}; };
        if (variable.space == ptx::Space::Local)
            return {Home::Kind::Frame, uint64_t(location.offset)};
        for (size_t index = 0; isLocal && m_function.isKernel && index < m_function.parameters.size(); ++index)
            if (m_function.parameters[index].index == location.index)
                return at(cpu::address::regionIn(cpu::address::parameterSegment) +
                          m_code.program.parameters[index].offset);
        for (const cpu::Region &region : m_code.sharedRegions)
            if (variable.space == ptx::Space::Shared && (variable.isExtern || region.name == variable.name))
                return at(region.address);
        for (const auto &[address, array] : m_code.take.stage().arrays())
            if (array.symbol == variable.name)
                return at(address);
        return {};
    }

    Code &m_code;
    Texts &m_texts;
    std::span<const cpu::Op> m_ops;
    const ptx::Function &m_function;
    uint32_t m_index;
    uint32_t m_begin;
    uint32_t m_end;
    Routine &m_routine;
    std::vector<std::vector<uint32_t>> m_opsOf; ///< By instruction.
    std::map<uint32_t, std::vector<Writer>> m_writers;
    std::map<uint32_t, uint32_t> m_followed;
};

} // namespace

Code::Code(const Take &take)
    : take(take), kernel(take.kernel(true)), program(*kernel.program), debug(ptx::readDebugInfo(*program.module)),
      routines(program.module->functions.size()), notes(program.ops.size()), sharedRegions(program.sharedRegions),
      arguments(program.pack(take.launch().arguments))
{
    for (ptx::TypeId type = 0; type < debug.types.size(); ++type)
        spellings.push_back(debug.spell(type));
    sharedRegions.front().bytes = take.launch().dynamicSharedBytes;

    Texts texts(take.stage());
    for (uint32_t begin = 0; begin < notes.size(); begin = program.endOfFunction(begin))
        Annotator(*this, texts, begin).run();
    for (size_t at = notes.size(); at-- > 0;) {
        const cpu::Op &op = program.ops[at];
        const bool goesOn = op.kind == cpu::OpKind::Move || op.kind == cpu::OpKind::Undefine;
        notes[at].leadsOut = op.kind == cpu::OpKind::Exit ||
                             (op.kind == cpu::OpKind::Jump && notes[op.target].leadsOut) ||
                             (goesOn && at + 1 < notes.size() && notes[at + 1].leadsOut);
    }
}

// Other kernels' lines count too, or a breakpoint in one of them would slide into this one.
check::Place Code::resolve(const Place &place) const
{
    const std::vector<std::string> &files = program.module->files;
    const auto isNamed = [&](const std::string &file) { return check::isSamePath(file, place.file); };
    check::Place best{place.file.empty() ? 1 : int(std::ranges::find_if(files, isNamed) - files.begin())};
    for (const ptx::Function &function : program.module->functions)
        for (const ptx::Instruction &instruction : function.body)
            if (const auto [file, line, column] = instruction.location;
                file == best.file && column != 0 && line >= place.line && (!best || line < best.line))
                best.line = line;
    return best;
}

const cpu::Region *Code::regionAt(uint64_t address) const
{
    using namespace cpu::address;
    const uint32_t segment = segmentOf(address);
    const auto pick = [](const std::vector<cpu::Region> &regions, uint32_t index) {
        return index < regions.size() ? &regions[index] : nullptr;
    };
    if (segment == sharedSegment)
        return pick(sharedRegions, sharedRegionOf(uint32_t(address)));
    if (segment >= firstLocalSegment && segment < firstConstantSegment)
        return pick(program.localRegions, segment - firstLocalSegment);
    return take.stage().regionAt(address);
}

std::string Code::nameOf(const cpu::Region &region) const
{
    const Array *array = take.arrayOf(region);
    return array ? array->name : region.name;
}

} // namespace wg::replay
