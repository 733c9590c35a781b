#include "core/cpu/isa/Form.h"
#include "core/cpu/isa/WarpRow.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace wg::cpu::isa {
namespace {

template <class Visit>
void forLanes(uint32_t lanes, Visit visit)
{
    if (lanes == ~0u) {
        for (unsigned lane = 0; lane < 32; ++lane)
            visit(lane);
    } else {
        for (; lanes; lanes &= lanes - 1)
            visit(unsigned(std::countr_zero(lanes)));
    }
}

void broadcast(void *row, uint32_t value, uint32_t lanes)
{
    forLanes(lanes, [&](unsigned lane) { writeLane(row, lane, value); });
}

/// In the order of the modifiers.
enum VoteMode { VoteAll, VoteAny, VoteUniform, VoteBallot };

void vote(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t mode)
{
    const uint32_t ballot = readPredicates(inputs[0]) & lanes;
    if (mode == VoteBallot)
        return broadcast(outputs[0], ballot, lanes);
    const bool result = mode == VoteAny ? ballot != 0 : ballot == lanes || (mode == VoteUniform && ballot == 0);
    writePredicates(outputs[0], result ? lanes : 0, lanes);
}

template <class T>
uint32_t lanesLikeFirst(const void *row, uint32_t lanes)
{
    const T first = readLane<T>(row, std::countr_zero(lanes) % 32);
    uint32_t like = 0;
    forLanes(lanes, [&](unsigned lane) { like |= uint32_t{readLane<T>(row, lane) == first} << lane; });
    return like;
}

template <class T>
void matchAny(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t)
{
    while (lanes) {
        const uint32_t like = lanesLikeFirst<T>(inputs[0], lanes);
        broadcast(outputs[0], like, like);
        lanes &= ~like;
    }
}

template <class T>
void matchAll(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t hasPredicate)
{
    const uint32_t result = lanesLikeFirst<T>(inputs[0], lanes) == lanes ? lanes : 0;
    broadcast(outputs[0], result, lanes);
    if (hasPredicate)
        writePredicates(outputs[1], result, lanes);
}

template <class T, class Combine, T identity>
void reduceWarp(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t)
{
    T result = identity;
    forLanes(lanes, [&](unsigned lane) { result = Combine()(result, readLane<T>(inputs[0], lane)); });
    broadcast(outputs[0], result, lanes);
}

using Least = decltype([](auto a, auto b) { return std::min(a, b); });
using Greatest = decltype([](auto a, auto b) { return std::max(a, b); });

std::optional<WarpOperation> decodeWithMask(Form &form)
{
    const Type type = form.type();
    if (form.is("shfl"))
        return decodeShuffle(form);
    if (form.is("vote")) {
        const int mode = form.takeOneOf({"all", "any", "uni", "ballot"});
        if (mode >= 0)
            return WarpOperation{{{mode == VoteBallot ? Type::B32 : Type::Pred}, {Type::Pred}}, vote, uint32_t(mode)};
    } else if (form.is("match")) {
        const bool wide = type == Type::B64;
        if (form.take("any"))
            return WarpOperation{{{Type::B32}, {type}}, wide ? matchAny<uint64_t> : matchAny<uint32_t>};
        if (form.take("all")) {
            const bool hasPredicate = form.valueCount(0) == 2;
            WarpOperation all{{{Type::B32}, {type}}, wide ? matchAll<uint64_t> : matchAll<uint32_t>, hasPredicate};
            all.signature.outputs.resize(1 + hasPredicate, Type::Pred);
            return all;
        }
    } else if (form.is("redux") && !ptx::isFloat(type)) {
        const bool isSigned = ptx::isSigned(type);
        const decltype(WarpOperation::apply) functions[] = {
            reduceWarp<uint32_t, std::plus<>, 0>,
            isSigned ? reduceWarp<int32_t, Least, INT32_MAX> : reduceWarp<uint32_t, Least, UINT32_MAX>,
            isSigned ? reduceWarp<int32_t, Greatest, INT32_MIN> : reduceWarp<uint32_t, Greatest, 0>,
            reduceWarp<uint32_t, std::bit_and<>, UINT32_MAX>,
            reduceWarp<uint32_t, std::bit_or<>, 0>,
            reduceWarp<uint32_t, std::bit_xor<>, 0>,
        };
        if (const int kind = form.takeOneOf({"add", "min", "max", "and", "or", "xor"}); kind >= 0)
            return WarpOperation{{{type}, {type}}, functions[kind]};
    }
    return {};
}

} // namespace

std::optional<WarpOperation> decodeWarp(const ptx::Instruction &instruction)
{
    Form form(instruction);
    if (!form.take("sync"))
        return {};
    if (form.take("aligned"))
        return decodeMatrix(form);
    std::optional<WarpOperation> decoded = decodeWithMask(form);
    if (decoded && form.isSpent(decoded->signature.outputs.size() + decoded->signature.inputs.size() + 1))
        return decoded;
    return {};
}

} // namespace wg::cpu::isa
