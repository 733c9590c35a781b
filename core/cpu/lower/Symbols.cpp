#include "core/cpu/lower/Symbols.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/cpu/memory/Address.h"
#include "core/cpu/memory/ZeroedBytes.h"
#include "core/ptx/Module.h"

#include <algorithm>
#include <utility>

namespace wg::cpu::lower {

Symbols::Symbols(Program &program, std::span<const uint64_t> variableAddresses)
    : m_program(program), m_variableAddresses(variableAddresses)
{
    program.sharedRegions.push_back({.space = ptx::Space::Shared,
                                     .origin = Region::Origin::DynamicShared,
                                     .address = address::sharedWindow + address::ofSharedRegion(0)});
    addLocalRegion({.origin = Region::Origin::Frame});
}

Ref Symbols::constant(const Constant &constant)
{
    const auto [entry, isNew] = m_constants.try_emplace(constant, uint32_t(m_program.constants.size()));
    if (isNew)
        m_program.constants.push_back(constant);
    return {Ref::Kind::Constant, constant.width, entry->second};
}

Ref Symbols::literal(uint64_t value, Width width)
{
    return constant({.width = width,
                     .value = width == Width::Bit    ? value != 0
                              : width == Width::Word ? uint32_t(value)
                                                     : value});
}

uint64_t Symbols::moduleVariable(uint32_t index)
{
    const ptx::Variable &variable = m_program.module->variables[index];
    if (variable.space == ptx::Space::Shared)
        return sharedVariable(variable);
    return m_variableAddresses[index];
}

uint64_t Symbols::sharedVariable(const ptx::Variable &variable)
{
    std::vector<Region> &regions = m_program.sharedRegions;
    if (variable.isExtern) {
        if (regions.front().name.empty())
            regions.front().name = variable.name;
        return address::ofSharedRegion(0);
    }
    if (const auto known = m_sharedVariables.find(&variable); known != m_sharedVariables.end())
        return known->second;
    if (regions.size() >= address::maxSharedRegions)
        throw Error(phrase("The kernel uses more than {} __shared__ variables, which is the CPU device's limit.",
                           address::maxSharedRegions - 1));
    const uint32_t start = address::ofSharedRegion(uint32_t(regions.size()));
    const uint64_t offset = roundUp(m_program.staticSharedBytes, variable.alignment);
    if (offset + variable.bytes > maxStaticSharedBytes)
        throw Error(phrase("The kernel's __shared__ variables take at least {} bytes, and the limit is {} bytes. More "
                           "than that must be dynamic shared memory.",
                           offset + variable.bytes, maxStaticSharedBytes));
    regions.push_back({.space = ptx::Space::Shared,
                       .origin = Region::Origin::Variable,
                       .elementBytes = ptx::byteSize(variable.type),
                       .address = address::sharedWindow + start,
                       .bytes = variable.bytes,
                       .offset = uint32_t(offset),
                       .name = std::string(variable.name)});
    m_program.staticSharedBytes = uint32_t(offset + variable.bytes);
    return m_sharedVariables[&variable] = start;
}

uint64_t Symbols::reservedShared()
{
    std::vector<Region> &regions = m_program.sharedRegions;
    const auto index =
        uint32_t(std::ranges::find(regions, Region::Origin::Reserved, &Region::origin) - regions.begin());
    if (index == regions.size())
        regions.push_back({.space = ptx::Space::Shared,
                           .origin = Region::Origin::Reserved,
                           .address = address::sharedWindow + address::ofSharedRegion(index),
                           .bytes = 288});
    return address::ofSharedRegion(index);
}

void Symbols::finishShared()
{
    auto end = uint32_t(roundUp(m_program.staticSharedBytes, 16));
    for (Region &region : m_program.sharedRegions)
        if (region.origin == Region::Origin::Reserved)
            region.offset = std::exchange(end, end + region.bytes);
    m_program.sharedRegions.front().offset = end;
}

uint64_t Symbols::addLocalRegion(Region region)
{
    const auto segment = uint32_t(address::firstLocalSegment + m_program.localRegions.size());
    if (segment == address::firstConstantSegment)
        throw Error(phrase("The kernel has more variables in local memory than the CPU device can tell apart."));
    region.space = ptx::Space::Local;
    region.address = address::regionIn(segment);
    return m_program.localRegions.emplace_back(std::move(region)).address;
}

} // namespace wg::cpu::lower
