#include "core/cpu/lower/Translator.h"

#include "core/cpu/memory/Address.h"
#include "core/ptx/Module.h"

#include <fmt/core.h>

namespace wg::cpu::lower {
namespace {

ptx::Space spaceOf(const ptx::Instruction &instruction)
{
    for (const std::string_view modifier : instruction.modifiers)
        if (const auto space = ptx::spaceNamed(modifier.substr(0, modifier.find(':'))))
            return *space;
    return ptx::Space::Generic;
}

} // namespace

std::vector<ptx::Type> Translator::elementTypes(const ptx::Instruction &instruction) const
{
    if (instruction.types.size() != 1 || instruction.types.front() == ptx::Type::Pred ||
        instruction.operands.size() < 2 || instruction.has("v8") || instruction.has("async") || instruction.has("bulk"))
        refuse(instruction);
    std::vector<ptx::Type> types(instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1, instruction.types.front());
    return types;
}

Op &Translator::addAccess(OpKind kind, const ptx::Instruction &instruction, const ptx::Operand &where,
                          std::vector<Ref> outputs, std::vector<Ref> values)
{
    const ptx::Space space = spaceOf(instruction);
    const Operands::Address address = m_operands.address(where, space);
    values.insert(values.begin(), address.base);
    Op &op = m_emitter.add(kind, std::move(outputs), std::move(values)).op;
    op.type = instruction.types.front();
    op.space = space;
    op.offset = address.offset;
    op.internal = space == ptx::Space::Param;
    return op;
}

void Translator::load(const ptx::Instruction &instruction)
{
    const std::vector<ptx::Type> types = elementTypes(instruction);
    std::vector<Ref> outputs = outputsOf(instruction, types);
    if (!loadParameter(instruction.operands[1], types.front(), outputs))
        addAccess(OpKind::Load, instruction, instruction.operands[1], std::move(outputs), {}).polls =
            instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire") ||
            instruction.has("cv") || instruction.has("cg");
}

/// Reads a parameter that is not in memory, if `source` is one.
bool Translator::loadParameter(const ptx::Operand &source, ptx::Type type, std::span<const Ref> outputs)
{
    if (source.kind != ptx::Operand::Kind::LocalVariable)
        return false;
    const std::optional<uint32_t> kernelOffset = m_frame.kernelParameter(source.index);
    const std::optional<Ref> held = m_frame.registerOf(source.index);
    if (!kernelOffset && (!held || isAggregate(source)))
        return false;
    const unsigned bytes = ptx::byteSize(type);
    const uint64_t parameterBytes = m_function.variables[source.index].bytes;
    for (size_t element = 0; element < outputs.size(); ++element) {
        const uint64_t offset = source.value + element * bytes;
        if (offset >= parameterBytes || offset + bytes > parameterBytes)
            return false;
        if (kernelOffset) {
            m_emitter.move(outputs[element], m_emitter.symbols().constant({Constant::Kind::Parameter, type,
                                                                           widthOf(type), *kernelOffset + offset}));
            continue;
        }
        Ref value = *held;
        const bool isWide = value.width == Width::DoubleWord;
        if (offset != 0)
            value =
                m_emitter.compute(isWide ? "shr.u64" : "shr.u32", {value, m_emitter.literal(8 * offset, Width::Word)});
        if (isWide && bytes < 8)
            value = m_emitter.compute("cvt.u32.u64", {value});
        if (bytes < 4)
            value =
                m_emitter.compute(fmt::format("cvt.{0}32.{0}{1}", ptx::isSigned(type) ? 's' : 'u', 8 * bytes), {value});
        m_emitter.move(outputs[element], value);
    }
    return true;
}

void Translator::store(const ptx::Instruction &instruction)
{
    std::vector<Ref> values = inputsOf(instruction, 1, 2, elementTypes(instruction));
    const ptx::Operand &target = instruction.operands[0];
    const bool isVariable = target.kind == ptx::Operand::Kind::LocalVariable;
    const std::optional<Ref> held =
        isVariable && !isAggregate(target) ? m_frame.registerOf(target.index) : std::nullopt;
    if (!held)
        addAccess(OpKind::Store, instruction, target, {}, std::move(values));
    else if (values.size() == 1 && target.value == 0 && values.front().width == held->width)
        m_emitter.move(*held, values.front());
    else
        refuse(instruction);
}

void Translator::atomic(const ptx::Instruction &instruction)
{
    const isa::AtomicFunction function = isa::decodeAtomic(instruction);
    if (!function || elementTypes(instruction).size() != 1)
        refuse(instruction);
    const size_t where = instruction.opcode == "atom" ? 1 : 0;
    const std::vector<ptx::Type> types(instruction.has("cas") ? 2 : 1, instruction.types.front());
    std::vector<Ref> values = inputsOf(instruction, where + 1, where + 1 + types.size(), types);
    Op &op = addAccess(OpKind::Atomic, instruction, instruction.operands[where],
                       where ? outputsOf(instruction, instruction.types) : std::vector<Ref>(), std::move(values));
    op.atomic = function;
    op.polls = where != 0;
    op.algebra = instruction.has("add") && !ptx::isFloat(op.type) ? Algebra::Sum : Algebra::None;
}

void Translator::fence(const ptx::Instruction &)
{
    m_emitter.add(OpKind::Fence, {}, {});
}

/// Only shared memory has addresses other than its generic ones.
void Translator::convertAddress(const ptx::Instruction &instruction)
{
    if (!instruction.has("u64"))
        refuse(instruction);
    Ref value = inputsOf(instruction, 1, 2, instruction.types).front();
    if (spaceOf(instruction) == ptx::Space::Shared)
        value = m_emitter.compute(instruction.has("to") ? "sub.u64" : "add.u64",
                                  {value, m_emitter.literal(address::sharedWindow, Width::DoubleWord)});
    m_emitter.move(outputsOf(instruction, instruction.types).front(), value);
}

void Translator::testSpace(const ptx::Instruction &instruction)
{
    using namespace address;
    const ptx::Space space = spaceOf(instruction);
    // Global memory is all that lies outside the segments of the other spaces.
    const auto [first, end] = space == ptx::Space::Shared  ? std::pair(sharedSegment, sharedSegment + 1)
                              : space == ptx::Space::Param ? std::pair(parameterSegment, parameterSegment + 1)
                              : space == ptx::Space::Local ? std::pair(firstLocalSegment, firstConstantSegment)
                              : space == ptx::Space::Const ? std::pair(firstConstantSegment, firstGlobalSegment)
                                                           : std::pair(firstDeviceSegment, firstGlobalSegment);
    const Ref pointer = inputsOf(instruction, 1, 2, std::array{ptx::Type::U64}).front();
    const Ref distance = m_emitter.compute("sub.u64", {pointer, m_emitter.literal(bottomOf(first), Width::DoubleWord)});
    const Ref verdict = m_emitter.compute(space == ptx::Space::Global ? "setp.ge.u64" : "setp.lt.u64",
                                          {distance, m_emitter.literal(bottomOf(end - first), Width::DoubleWord)});
    m_emitter.move(outputsOf(instruction, std::array{ptx::Type::Pred}).front(), verdict);
}

} // namespace wg::cpu::lower
