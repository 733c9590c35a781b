#include "core/cpu/lower/SpecialRegisters.h"

#include "core/base/Phrase.h"

namespace wg::cpu::lower {
namespace {

std::optional<Constant> specialConstant(std::string_view name, const Program &program)
{
    using Kind = Constant::Kind;
    static const std::map<std::string_view, Kind> withAxis{{"%tid", Kind::ThreadIndex},
                                                           {"%ctaid", Kind::BlockIndex},
                                                           {"%ntid", Kind::BlockSize},
                                                           {"%nctaid", Kind::GridSize}};
    static const std::map<std::string_view, Constant> plain{
        {"%laneid", {.kind = Kind::Lane}},
        {"%warpid", {.kind = Kind::Warp}},
        {"%nwarpid", {.value = 64}},
        {"%smid", {.value = 0}},
        {"%nsmid", {.value = 1}},
        {"%gridid", {.width = Width::DoubleWord, .value = 1}},
        {"%lanemask_lt", {.kind = Kind::LaneMask, .value = 0b001}},
        {"%lanemask_le", {.kind = Kind::LaneMask, .value = 0b011}},
        {"%lanemask_eq", {.kind = Kind::LaneMask, .value = 0b010}},
        {"%lanemask_ge", {.kind = Kind::LaneMask, .value = 0b110}},
        {"%lanemask_gt", {.kind = Kind::LaneMask, .value = 0b100}},
        {"%dynamic_smem_size", {.kind = Kind::DynamicSharedBytes}},
        // Cooperative groups find the counter of grid.sync() through these two.
        {"%envreg1", {.kind = Kind::GridWorkspace, .value = 32}},
        {"%envreg2", {.kind = Kind::GridWorkspace, .value = 0}}};

    if (const auto found = plain.find(name); found != plain.end())
        return found->second;
    if (name == "%total_smem_size")
        return Constant{.kind = Kind::DynamicSharedBytes, .value = program.staticSharedBytes};
    if (name.starts_with("%envreg") || name.starts_with("%pm"))
        return Constant{};
    const auto found = withAxis.find(name.substr(0, name.find('.')));
    const size_t axis = std::string_view("xyz").find(name.back());
    if (found == withAxis.end() || axis == std::string_view::npos)
        return std::nullopt;
    return Constant{.kind = found->second, .value = axis};
}

} // namespace

Ref specialRegister(Emitter &emitter, std::string_view name)
{
    if (name.starts_with("%clock") || name.starts_with("%globaltimer")) {
        const Ref time = emitter.routine().newRegister(Width::DoubleWord);
        emitter.add(OpKind::Clock, {time}, {});
        return name.ends_with("_hi") ? emitter.compute("shr.u64", {time, emitter.literal(32, Width::Word)}) : time;
    }
    if (name == "%reserved_smem_offset_1")
        return emitter.literal(emitter.symbols().reservedShared(), Width::Word);
    Program &program = emitter.symbols().program();
    const std::optional<Constant> constant = specialConstant(name, program);
    if (!constant)
        emitter.refuse(phrase("The CPU device, of compute capability 8.0, has no special register {}.", name));
    using Kind = Constant::Kind;
    program.usesWarps |=
        constant->kind == Kind::Lane || constant->kind == Kind::Warp || constant->kind == Kind::LaneMask;
    program.synchronisesGrid |= constant->kind == Kind::GridWorkspace;
    return emitter.symbols().constant(*constant);
}

} // namespace wg::cpu::lower
