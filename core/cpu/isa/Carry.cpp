#include "core/cpu/isa/Form.h"

namespace wg::cpu::isa {
namespace {

enum CarryVariant : uint32_t {
    CarryIn = 1,
    CarryOut = 2,
    CarrySubtracts = 4,
    CarryLowProduct = 8,
    CarryHighProduct = 16,
};

/// A GPU subtracts by adding the complement, so after a subtraction the flag is set if nothing was borrowed.
template <class T>
void addWithCarry(uint64_t *outputs, const uint64_t *inputs, uint32_t variant)
{
    auto a = Lane<T>(*inputs++);
    if (variant & (CarryLowProduct | CarryHighProduct)) {
        const Twice<T> product = Twice<T>(T(a)) * Twice<T>(T(*inputs++));
        a = Lane<T>(variant & CarryHighProduct ? product >> bitsOf<T> : product);
    }
    const bool subtracts = variant & CarrySubtracts;
    const auto b = Lane<T>(*inputs++);
    const UInt128 sum = UInt128{a} + Lane<T>(subtracts ? ~b : b) + (variant & CarryIn ? *inputs & 1 : subtracts);
    outputs[0] = Lane<T>(sum);
    if (variant & CarryOut)
        outputs[1] = uint64_t(sum >> bitsOf<T>);
}

} // namespace

Decoded decodeCarry(Form &form)
{
    const bool reads = form.is("addc") || form.is("subc") || form.is("madc");
    const bool writes = form.take("cc");
    if (!reads && !(writes && (form.is("add") || form.is("sub") || form.is("mad"))))
        return {};
    uint32_t variant = reads * CarryIn | writes * CarryOut | (form.is("sub") || form.is("subc")) * CarrySubtracts;
    const bool multiplies = form.is("mad") || form.is("madc");
    if (multiplies)
        variant |= form.takeOneOf({"lo", "hi"}) == 1 ? CarryHighProduct : CarryLowProduct;

    const Type type = form.type();
    const Functions functions = forInteger(type, [&]<class T>(T) {
        return sizeof(T) < 4 ? Functions{} : Functions{addWithCarry<T>, nullptr, variant};
    });
    Decoded decoded = operation(functions, type, {type, type});
    if (decoded) {
        decoded->signature.inputs.resize(multiplies ? 3 : 2, type);
        decoded->readsCarry = reads;
        decoded->writesCarry = writes;
    }
    return decoded;
}

} // namespace wg::cpu::isa
