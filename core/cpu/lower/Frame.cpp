#include "core/cpu/lower/Frame.h"

#include "core/base/Phrase.h"
#include "core/cpu/memory/Address.h"
#include "core/cpu/memory/ZeroedBytes.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu::lower {

Frame::Frame(Emitter &emitter, std::optional<uint32_t> base, const LoweringOptions &options)
    : m_emitter(emitter), m_function(*emitter.routine().function), m_base(base),
      m_variables(m_function.variables.size())
{
    Routine &routine = emitter.routine();
    if (m_function.isKernel) {
        placeKernelParameters();
    } else {
        for (const auto *list : {&m_function.parameters, &m_function.results})
            for (const ptx::Operand &formal : *list)
                if (formal.kind == ptx::Operand::Kind::LocalVariable && m_function.variables[formal.index].isArray)
                    m_variables[formal.index].held = routine.newRegister(Width::DoubleWord);
    }
    for (uint32_t index = 0; index < m_variables.size(); ++index) {
        const ptx::Variable &variable = m_function.variables[index];
        if (variable.space == ptx::Space::Local)
            placeLocalVariable(index, options);
        else if (variable.space == ptx::Space::Param && !variable.isArray && !m_variables[index].kernelOffset)
            m_variables[index].held = routine.newRegister(widthOf(variable.type));
    }
    placeAggregateArguments();
    routine.frameBytes = uint32_t(roundUp(routine.frameBytes, frameAlignment));
}

void Frame::placeKernelParameters()
{
    uint32_t end = 0;
    for (const ptx::Operand &formal : m_function.parameters) {
        const ptx::Variable &variable = m_function.variables.at(formal.index);
        const auto offset = uint32_t(roundUp(end, std::max(variable.alignment, ptx::byteSize(variable.type))));
        m_emitter.symbols().program().parameters.push_back({offset, uint32_t(variable.bytes)});
        m_variables[formal.index].kernelOffset = offset;
        end = offset + uint32_t(variable.bytes);
    }
}

uint64_t Frame::addRegion(Region::Origin origin, const FrameVariable &extent)
{
    return m_emitter.symbols().addLocalRegion({.origin = origin,
                                               .elementBytes = extent.elementBytes,
                                               .bytes = extent.bytes,
                                               .offset = *m_base + extent.offset,
                                               .name = extent.name});
}

void Frame::placeLocalVariable(uint32_t index, const LoweringOptions &options)
{
    const ptx::Variable &variable = m_function.variables[index];
    uint32_t &frameBytes = m_emitter.routine().frameBytes;
    Place &place = m_variables[index];
    place.offset = uint32_t(roundUp(frameBytes, frameAlignment));
    if (m_base.value_or(0) + place.offset + variable.bytes > maxStackBytes)
        m_emitter.refuse(phrase("Each thread needs at least {} bytes for its own arrays, and the limit is {} bytes.",
                                place.offset + variable.bytes, maxStackBytes));
    frameBytes = place.offset + uint32_t(variable.bytes);
    if (!m_base)
        return;
    place.address = addRegion(Region::Origin::Frame, {.offset = place.offset, .bytes = uint32_t(variable.bytes)});
    if (!options.frameVariables || !variable.name.starts_with("__local_depot"))
        return;

    // Variables of different scopes can share a place. The largest then stands for all, so that none is cut short.
    std::vector<FrameVariable> named = options.frameVariables(m_function);
    std::stable_sort(named.begin(), named.end(), [](const auto &a, const auto &b) { return a.bytes > b.bytes; });
    for (FrameVariable &each : named) {
        const uint32_t depotOffset = each.offset;
        if (each.bytes == 0 || uint64_t{depotOffset} + each.bytes > variable.bytes ||
            m_namedVariables.contains(depotOffset))
            continue;
        each.offset += place.offset;
        m_namedVariables[depotOffset] = addRegion(Region::Origin::Variable, each);
    }
}

/// Calls follow one another, so they all use the same stretch of the frame.
void Frame::placeAggregateArguments()
{
    uint32_t &frameBytes = m_emitter.routine().frameBytes;
    const auto start = uint32_t(roundUp(frameBytes, frameAlignment));
    const uint64_t stack = m_emitter.symbols().program().localRegions.front().address;
    for (const ptx::Instruction &instruction : m_function.body) {
        if (instruction.opcode != "call")
            continue;
        uint32_t end = start;
        for (const ptx::Operand &list : instruction.operands) {
            for (const ptx::Operand &actual : list.items) {
                if (actual.kind != ptx::Operand::Kind::LocalVariable || m_variables[actual.index].held)
                    continue;
                m_variables[actual.index].offset = end;
                m_variables[actual.index].address = stack + m_base.value_or(0) + end;
                end += uint32_t(roundUp(m_function.variables[actual.index].bytes, frameAlignment));
                frameBytes = std::max(frameBytes, end);
            }
        }
    }
}

Ref Frame::addressOf(uint32_t index, int64_t offset, Width width)
{
    const ptx::Variable &variable = m_function.variables[index];
    const Place &place = m_variables[index];
    if (variable.space == ptx::Space::Shared)
        return m_emitter.literal(m_emitter.symbols().sharedVariable(variable) + offset, width);
    const bool isScalarParameter = place.held && !variable.isArray;
    if (isScalarParameter || (variable.space != ptx::Space::Local && variable.space != ptx::Space::Param))
        m_emitter.refuse(phrase("The CPU device cannot take the address of {}.", variable.name));
    if (place.kernelOffset)
        return m_emitter.literal(address::regionIn(address::parameterSegment) + *place.kernelOffset + offset, width);
    if (place.held)
        return offset ? m_emitter.compute("add.u64", {*place.held, m_emitter.literal(offset, Width::DoubleWord)})
                      : *place.held;
    if (m_base)
        return m_emitter.literal(place.address + offset, width);
    return m_emitter.compute("add.u64", {stackPointer, m_emitter.literal(place.offset + offset, Width::DoubleWord)});
}

std::optional<Ref> Frame::namedVariableAt(int64_t offset)
{
    const auto found = m_namedVariables.find(offset);
    return found == m_namedVariables.end() ? std::nullopt
                                           : std::optional(m_emitter.literal(found->second, Width::DoubleWord));
}

} // namespace wg::cpu::lower
