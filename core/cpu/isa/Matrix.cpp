#include "core/cpu/isa/Form.h"
#include "core/cpu/isa/MatrixShape.h"
#include "core/cpu/isa/Real.h"
#include "core/cpu/isa/WarpRow.h"

#include <algorithm>
#include <array>

// The ISA leaves the order and the rounding of a tensor core's sums open, and GPUs differ. These are made in order of
// k, in float.
namespace wg::cpu::isa {
namespace {

/// The most elements that MatrixShape allows in a matrix.
constexpr unsigned maxMatrixElements = 4096;

/// Decodes one element of a register, in every lane. `T` is what sums are made in.
template <class T>
std::array<T, 32> readElements(const void *row, Element type, unsigned shift)
{
    std::array<T, 32> values;
    const auto each = [&](auto decode) {
        for (unsigned lane = 0; lane < 32; ++lane)
            values[lane] = decode(readLane<uint32_t>(row, lane) >> shift);
    };
    if constexpr (std::is_same_v<T, double>) {
        std::memcpy(values.data(), row, sizeof values);
    } else if constexpr (std::is_same_v<T, float>) {
        if (type == Element::F16)
            each([](uint32_t bits) { return Half{bits}.widened(); });
        else if (type == Element::BF16)
            each([](uint32_t bits) { return BFloat{bits}.widened(); });
        else
            each([&](uint32_t bits) { return fromLane<float>(type == Element::TF32 ? bits & 0xFFFFE000 : bits); });
    } else {
        const unsigned unused = type == Element::S32 ? 0 : type <= Element::U8 ? 24 : type <= Element::U4 ? 28 : 31;
        if (type == Element::S32 || type == Element::S8 || type == Element::S4)
            each([&](uint32_t bits) { return int32_t(bits << unused) >> unused; });
        else
            each([&](uint32_t bits) { return bits << unused >> unused; });
    }
    return values;
}

/// Calls `visit(element, indexOf)`, where `indexOf(lane)` is the element's place in a matrix stored by rows.
template <class Visit>
void forElements(const MatrixShape &shape, Role role, Visit visit)
{
    const Fragment fragment = shape.fragment(role);
    if (shape.isFourProducts()) {
        for (unsigned element = 0; element < fragment.registers * fragment.perRegister(); ++element)
            visit(element, [&](unsigned lane) {
                const unsigned member = lane % 4;
                const unsigned half = lane / 16 * 4;
                const unsigned first = lane / 4 % 4 * fragment.lines * fragment.length;
                if (role == Role::A)
                    return first + (shape.detail & 1 ? (element + half) * 4 + member : (member + half) * 4 + element);
                if (role == Role::B)
                    return first + (shape.detail & 2 ? member * 8 + element + half : element * 8 + member + half);
                if (shape.element(role) == Element::F16)
                    return first + (member + half) * 8 + element;
                return first + ((lane & 1) + (element & 2) + half) * 8 + (element & 5) + (lane & 2);
            });
        return;
    }
    const unsigned lineStep = fragment.linesAreColumns ? 1 : fragment.length;
    const unsigned step = fragment.linesAreColumns ? fragment.lines : 1;
    for (unsigned element = 0; element < fragment.distinctElements(); ++element) {
        const Fragment::Cell cell = fragment.cell(0, element);
        visit(element, [first = cell.line * lineStep + cell.at * step, lineStep, runStep = fragment.run * step](
                           unsigned lane) { return first + lane / 4 * lineStep + lane % 4 * runStep; });
    }
}

/// Advances `rows` past the matrix.
template <class T>
void readMatrix(const MatrixShape &shape, Role role, const void *const *&rows, T *matrix)
{
    const Fragment fragment = shape.fragment(role);
    forElements(shape, role, [&](unsigned element, auto indexOf) {
        const auto values = readElements<T>(rows[element * std::min(fragment.bits, 32u) / 32], shape.element(role),
                                            element * fragment.bits % 32);
#pragma GCC unroll 32
        for (unsigned lane = 0; lane < 32; ++lane)
            matrix[indexOf(lane)] = values[lane];
    });
    rows += fragment.registers;
}

template <class T>
void writeResult(const MatrixShape &shape, void *const *rows, uint32_t lanes, const T *matrix)
{
    const bool toHalves = shape.element(Role::D) == Element::F16;
    forElements(shape, Role::D, [&](unsigned element, auto indexOf) {
        for (unsigned lane = 0; lane < 32; ++lane) {
            if (!(lanes >> lane & 1))
                continue;
            const T value = matrix[indexOf(lane)];
            if constexpr (std::is_integral_v<T>)
                writeLane(rows[element], lane,
                          int32_t(shape.saturates ? std::clamp<T>(value, INT32_MIN, INT32_MAX) : value));
            else if (toHalves)
                writeLane(rows[element / 2], lane * 2 + element % 2, uint16_t(narrowedTo<Half>(float(value)).bits));
            else
                writeLane(rows[element], lane, finished(value));
        }
    });
}

/// Spreads the stored half of a sparse A over the whole. Each two bits of the metadata place one unit of a row among
/// four, where a unit is 16 bits of floats or 8 bits of integers.
template <class T>
void spreadSparse(const MatrixShape &shape, const void *metadata, uint32_t selector, T *a)
{
    const unsigned bits = shape.fragment(Role::A).bits;
    const unsigned unitBits = bits >= 16 ? 16 : 8;
    const unsigned stored = shape.k() / 2;
    const unsigned unitsPerRow = stored * bits / unitBits;
    std::array<T, maxMatrixElements / 2> values;
    std::copy_n(a, shape.m() * stored, values.begin());
    std::fill_n(a, shape.m() * shape.k(), T{0});
    for (unsigned row = 0; row < shape.m(); ++row) {
        for (unsigned at = 0; at < stored; ++at) {
            const unsigned unit = at * bits / unitBits;
            const unsigned member = bits >= 16 ? unit / 8 : unit / 16 * 2 + row / 8;
            const unsigned field = bits >= 16 ? unit % 8 + row / 8 * 8 : unit % 16;
            const unsigned lane = row % 8 * 4 + (selector * unitsPerRow / 8 + member) % 4;
            const unsigned place = unit / 2 * 4 + (readLane<uint32_t>(metadata, lane) >> field * 2 & 3);
            a[row * shape.k() + (place * unitBits + at * bits % unitBits) / bits] = values[row * stored + at];
        }
    }
}

template <class T>
void accumulateProduct(const MatrixShape &shape, const T *a, const T *b, T *c)
{
    const unsigned n = shape.n();
    const unsigned k = shape.k();
    const auto sum = [&](auto addTerm) {
        for (unsigned row = 0; row < shape.m(); ++row) {
            for (unsigned first = 0; first < n; first += 8) {
                T sums[8];
                std::copy_n(c + row * n + first, 8, sums);
                for (unsigned at = 0; at < k; ++at)
#pragma GCC unroll 8
                    for (unsigned column = 0; column < 8; ++column)
                        sums[column] = addTerm(a[row * k + at], b[at * n + first + column], sums[column]);
                std::copy_n(sums, 8, c + row * n + first);
            }
        }
    };
    if constexpr (std::is_same_v<T, double>)
        sum([&](T x, T y, T z) { return softFusedMultiplyAdd(x, y, z, Modes::Rounding(shape.detail)); });
    else if (std::is_integral_v<T> && shape.usesXor)
        sum([](T x, T y, T z) { return z + (x != y); });
    else
        sum([](T x, T y, T z) { return z + x * y; });
}

template <class T>
void multiplyMatrices(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t variant)
{
    const auto shape = std::bit_cast<MatrixShape>(variant);
    T a[maxMatrixElements];
    T b[maxMatrixElements];
    T c[256];
    readMatrix(shape, Role::A, inputs, a);
    readMatrix(shape, Role::B, inputs, b);
    readMatrix(shape, Role::C, inputs, c);
    if (shape.isSparse)
        spreadSparse(shape, inputs[0], readLane<uint32_t>(inputs[1], 0), a);
    for (unsigned product = 0; product < (shape.isFourProducts() ? 4 : 1); ++product)
        accumulateProduct(shape, a + product * 32, b + product * 32, c + product * 64);
    writeResult(shape, outputs, lanes, c);
}

void transposeHalves(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t)
{
    for (unsigned at = 0; at < 64; ++at)
        if (lanes >> at / 2 & 1)
            writeLane(outputs[0], at, readLane<uint16_t>(inputs[0], at % 8 * 8 + at / 8));
}

} // namespace

std::optional<WarpOperation> decodeMatrix(Form &form)
{
    if (form.is("movmatrix") && form.take("m8n8") && form.take("trans") && form.isSpent(2))
        return WarpOperation{{{Type::B32}, {Type::B32}}, transposeHalves, 0, false};
    const std::optional<MatrixShape> shape = MatrixShape::of(form.instruction());
    if (!shape || !(form.is("mma") || (form.is("wmma") && form.take("mma"))))
        return {};

    const Element sum = shape->element(Role::D);
    WarpOperation operation{{},
                            sum == Element::F64   ? multiplyMatrices<double>
                            : sum == Element::S32 ? multiplyMatrices<int64_t>
                                                  : multiplyMatrices<float>,
                            std::bit_cast<uint32_t>(*shape),
                            false};
    for (const Role role : {Role::A, Role::B, Role::C, Role::D}) {
        const Fragment fragment = shape->fragment(role);
        const Element element = shape->element(role);
        if (form.valueCount((size_t(role) + 1) % 4) != fragment.registers ||
            (element == Element::F64) != (sum == Element::F64) ||
            (shape->isFourProducts() ? shape->m() * shape->n() != 64 : !fragment.hasWholeTiles()))
            return {};
        std::vector<Type> &types = role == Role::D ? operation.signature.outputs : operation.signature.inputs;
        types.insert(types.end(), fragment.registers,
                     element == Element::F64   ? Type::F64
                     : element == Element::F32 ? Type::F32
                                               : Type::B32);
    }
    if (shape->isSparse)
        operation.signature.inputs.insert(operation.signature.inputs.end(), 2, Type::B32);
    return operation;
}

} // namespace wg::cpu::isa
