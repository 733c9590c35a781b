#include "core/exchange/Recipe.h"
#include "core/lab/Arithmetic.h"

#include <fmt/core.h>

namespace wg::exchange {
namespace {

using buffer::Fill;
using buffer::Scalar;

/// The same numbers as buffer::fill, one at a time. A test holds the two together.
constexpr std::string_view randomSource = R"(
// Seeded random numbers: Philox4x32-10, in batches of 256.
__device__ unsigned wg_word(unsigned long long wg_seed, unsigned wg_stream, unsigned long long wg_at)
{
    uint4 wg_c = make_uint4(wg_at % 64, wg_at >> 8, wg_at >> 40, wg_stream);
    for (unsigned wg_r = 0; wg_r < 10; ++wg_r)
        wg_c = make_uint4(__umulhi(0xCD9E8D57u, wg_c.z) ^ wg_c.y ^ (unsigned(wg_seed) + wg_r * 0x9E3779B9u), 0xCD9E8D57u * wg_c.z,
                          __umulhi(0xD2511F53u, wg_c.x) ^ wg_c.w ^ (unsigned(wg_seed >> 32) + wg_r * 0xBB67AE85u), 0xD2511F53u * wg_c.x);
    return wg_at & 128 ? (wg_at & 64 ? wg_c.w : wg_c.z) : wg_at & 64 ? wg_c.y : wg_c.x;
}

__device__ unsigned long long wg_bits(unsigned long long wg_seed, unsigned long long wg_at)
{
    return (unsigned long long)wg_word(wg_seed, 0, wg_at) << 32 | wg_word(wg_seed, 1, wg_at);
}
)";

constexpr std::string_view normalSource = R"(
__device__ float wg_poly(float, float wg_sum) { return wg_sum; }
template <class... wg_Rest> __device__ float wg_poly(float wg_x, float wg_sum, float wg_next, wg_Rest... wg_rest)
{
    return wg_poly(wg_x, __fadd_rn(__fmul_rn(wg_sum, wg_x), wg_next), wg_rest...);
}

// Box and Muller's method, with every rounding fixed.
__device__ float wg_randn(unsigned long long wg_seed, unsigned long long wg_at)
{
    const int wg_u = __float_as_int(int(wg_word(wg_seed, 0, wg_at & ~128ull) >> 1 | 1) / 2147483648.0f);
    const int wg_e = (wg_u - 0x3f3504f3) >> 23;
    const float wg_m = __int_as_float(wg_u - wg_e * (1 << 23)), wg_s = __fdiv_rn(wg_m - 1, wg_m + 1);
    const float wg_ln = __fadd_rn(__fmul_rn(wg_e, 0.693147181f), __fmul_rn(wg_s, wg_poly(__fmul_rn(wg_s, wg_s), 2.f / 9, 2.f / 7, 2.f / 5, 2.f / 3, 2.f)));
    const int wg_turn = wg_word(wg_seed, 0, wg_at | 128);
    const float wg_a = __fmul_rn(wg_turn, 3.14159265f / 4294967296.0f), wg_q = __fmul_rn(wg_a, wg_a);
    const float wg_sin = __fmul_rn(wg_a, wg_poly(wg_q, -1.f / 39916800, 1.f / 362880, -1.f / 5040, 1.f / 120, -1.f / 6, 1.f));
    const float wg_cos = wg_poly(wg_q, 1.f / 479001600, -1.f / 3628800, 1.f / 40320, -1.f / 720, 1.f / 24, -0.5f, 1.f);
    return __fmul_rn(__fsqrt_rn(2 * fabsf(wg_ln)), wg_at & 128 ? (wg_turn & 1 ? -wg_cos : wg_cos) : wg_sin);
}
)";

std::string storedLiteral(const buffer::Number &number, Scalar scalar)
{
    lab::Value value = lab::convert({number}, scalar);
    value.type = lab::commonType(value, value);
    return lab::writeLiteral(value);
}

/// The number at `wg_at` of the fill's sequence.
std::string sequenceValue(const Fill &fill, Scalar scalar)
{
    const int bits = buffer::randomBits(scalar);
    switch (fill.kind) {
    case Fill::Kind::Iota: return "wg_at";
    case Fill::Kind::Rand:
        return fmt::format("(wg_bits({}ull, wg_at) >> {}) / {}.0", fill.seed, 64 - bits, uint64_t{1} << bits);
    case Fill::Kind::Randn:
        return fmt::format("wg_randn({}ull, wg_at)", fill.seed) +
               (scalar == Scalar::F64
                    ? fmt::format(" * (1 + int(wg_word({}ull, 1, wg_at)) / {}.0)", fill.seed, uint64_t{1} << 57)
                    : "");
    case Fill::Kind::Randint:
        return fmt::format("{}ll + (long long)(__umul64hi(wg_bits({}ull, wg_at), {}ull))", fill.low, fill.seed,
                           uint64_t(fill.high) - uint64_t(fill.low));
    default: return storedLiteral(fill.values[0], scalar);
    }
}

std::string fillKernel(const lab::Buffer &buffer, const std::string &symbol)
{
    const buffer::ElementType &type = buffer.layout.type;
    const std::vector<buffer::Number> &list = buffer.fill.values;
    std::string tables;
    std::string body;
    for (size_t c = 0; c < type.components.size(); ++c) {
        const Scalar scalar = type.components[c].scalar;
        std::string value;
        if (buffer.fill.kind == Fill::Kind::List) {
            size_t count = 0;
            for (size_t at = c; at < list.size(); at += type.components.size(), ++count)
                value += storedLiteral(list[at], scalar) + ", ";
            const std::string_view held =
                scalar == Scalar::F16 || scalar == Scalar::BF16 ? "float" : buffer::name(scalar);
            tables += fmt::format("__device__ const {} {}_{}[] = {{{}0}};\n",
                                  scalar == Scalar::I8 ? "signed char" : held, symbol, c, value);
            value = fmt::format("{}_{}[wg_i < {} ? wg_i : {}]", symbol, c, count, count);
        } else {
            value = sequenceValue(buffer.fill, scalar);
        }
        if (value.find("wg_at") != value.npos)
            value = fmt::format("[&](unsigned long long wg_at) {{ return {}; }}(wg_i * {} + {})", value,
                                type.components.size(), c);
        body += fmt::format("    *({0} *)(wg_out + wg_i * {1} + {2}) = ({0})({3});\n", buffer::name(scalar), type.bytes,
                            type.components[c].offset, value);
    }
    return fmt::format("\n{}extern \"C\" __global__ void {}(char *wg_out)\n{{\n    const unsigned long long wg_i = "
                       "blockIdx.x * 256ull + threadIdx.x;\n"
                       "    if (wg_i >= {})\n        return;\n{}}}\n",
                       tables, symbol, buffer.layout.count(), body);
}

} // namespace

void addFillKernels(Recipe &recipe)
{
    std::string kernels;
    for (size_t index = 0; index < recipe.plan.buffers.size(); ++index) {
        const lab::Buffer &buffer = recipe.plan.buffers[index];
        if (buffer.source != lab::Buffer::Source::Fill || !buffer.isInitialized())
            continue;
        recipe.helpers.push_back({"wg_start_" + buffer.name,
                                  true,
                                  index,
                                  {},
                                  {uint32_t((buffer.layout.count() + 255) / 256)},
                                  {256},
                                  buffer.line});
        kernels += fillKernel(buffer, recipe.helpers.back().symbol);
    }
    const bool hasNormals = kernels.find("wg_randn(") != kernels.npos;
    if (hasNormals || kernels.find("wg_bits(") != kernels.npos)
        recipe.helperSource += randomSource;
    if (hasNormals)
        recipe.helperSource += normalSource;
    recipe.helperSource += kernels;
}

} // namespace wg::exchange
