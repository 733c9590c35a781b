#include "tests/cpu/Rig.h"

#include <fmt/core.h>

#include <random>

namespace wg::test {
namespace {

/// A thread's variables: its indices, then those that statements assign.
using Variables = std::array<uint32_t, 10>;
constexpr const char *variableNames[] = {"threadIdx.x", "threadIdx.y", "blockIdx.x", "blockIdx.y", "id",
                                         "n",           "a",           "b",          "c",          "d"};
constexpr size_t firstAssigned = 6;
constexpr uint32_t tableSize = 4096;

uint32_t tableEntry(uint32_t index)
{
    return index * 2654435761U >> 20;
}

/// CUDA text, and what it means for one thread.
template <class Result>
struct Code {
    std::string text;
    std::function<Result(Variables &)> run;
};

/// Makes random kernels of the integer arithmetic and the control flow that scalars plus patterns must get right.
class KernelMaker
{
public:
    explicit KernelMaker(unsigned seed) : m_random(seed) {}

    Code<uint32_t> expression(int depth)
    {
        if (depth == 0 || below(6) == 0)
            return leaf();
        const Code<uint32_t> x = expression(depth - 1);
        const Code<uint32_t> y = below(2) ? leaf() : expression(depth - 1);
        using Binary = uint32_t (*)(uint32_t, uint32_t);
        using U = uint32_t;
        static const std::pair<const char *, Binary> forms[] = {
            {"({} + {})", [](U p, U q) { return p + q; }},
            {"({} - {})", [](U p, U q) { return p - q; }},
            {"({} * {})", [](U p, U q) { return p * q; }},
            {"({} & {})", [](U p, U q) { return p & q; }},
            {"({} | {})", [](U p, U q) { return p | q; }},
            {"({} ^ ~{})", [](U p, U q) { return p ^ ~q; }},
            {"({} << {} % 32)", [](U p, U q) { return p << q % 32; }},
            {"({} >> {} % 32)", [](U p, U q) { return p >> q % 32; }},
            {"unsigned(int({}) >> {} % 32)", [](U p, U q) { return U(int(p) >> q % 32); }},
            {"({} / ({} | 1))", [](U p, U q) { return p / (q | 1); }},
            {"({} % ({} | 1))", [](U p, U q) { return p % (q | 1); }},
            {"unsigned(int({}) / int({} % 1000 + 1))", [](U p, U q) { return U(int(p) / int(q % 1000 + 1)); }},
            {"unsigned(int({}) % int({} % 1000 + 1))", [](U p, U q) { return U(int(p) % int(q % 1000 + 1)); }},
            {"min({}, {})", [](U p, U q) { return std::min(p, q); }},
            {"unsigned(max(int({}), int({})))", [](U p, U q) { return U(std::max(int(p), int(q))); }},
            {"unsigned({} < {})", [](U p, U q) { return U(p < q); }},
            {"unsigned(int({}) >= int({}))", [](U p, U q) { return U(int(p) >= int(q)); }},
            {"unsigned({} == {})", [](U p, U q) { return U(p == q); }},
            {"unsigned((long long)int({}) * int({}) >> 9)", [](U p, U q) { return U(int64_t{int(p)} * int(q) >> 9); }},
            {"unsigned((unsigned long long){} + {} >> 1)", [](U p, U q) { return U((uint64_t{p} + q) >> 1); }},
            {"table[({} + {}) % 4096]", [](U p, U q) { return tableEntry((p + q) % tableSize); }}};
        const auto &[format, apply] = forms[below(std::size(forms))];
        return {fmt::format(fmt::runtime(format), x.text, y.text),
                [x, y, f = apply](Variables &v) { return f(x.run(v), y.run(v)); }};
    }

    /// Its meaning is true if the thread has returned.
    Code<bool> statements(int depth)
    {
        Code<bool> first = statement(depth);
        if (below(3) == 0)
            return first;
        const Code<bool> rest = statements(depth);
        return {first.text + rest.text, [first, rest](Variables &v) { return first.run(v) || rest.run(v); }};
    }

private:
    uint32_t below(size_t limit) { return uint32_t(m_random() % limit); }

    Code<uint32_t> leaf()
    {
        static constexpr uint32_t constants[] = {0,  1,  2,   3,   4,    5,          7,          16,
                                                 31, 32, 100, 256, 1000, 0x7FFFFFF0, 0x80000000, 0xFFFFFFF0};
        if (below(3) == 0) {
            const uint32_t value = constants[below(std::size(constants))];
            return {fmt::format("{}u", value), [value](Variables &) { return value; }};
        }
        const size_t index = below(std::size(variableNames));
        return {variableNames[index], [index](Variables &v) { return v[index]; }};
    }

    Code<bool> statement(int depth)
    {
        const Code<uint32_t> value = expression(3);
        const uint32_t form = depth == 0 ? 0 : below(8);
        if (form < 4) {
            const size_t index = firstAssigned + below(std::size(variableNames) - firstAssigned);
            return {fmt::format("{} += {};\n", variableNames[index], value.text), [index, value](Variables &v) {
                        v[index] += value.run(v);
                        return false;
                    }};
        }
        if (form == 4)
            return {fmt::format("if ({} % 16 == 9) goto done;\n", value.text),
                    [value](Variables &v) { return value.run(v) % 16 == 9; }};
        const Code<bool> body = statements(depth - 1);
        if (form == 5)
            return {fmt::format("for (unsigned left = {} % 5; left; --left) {{\n{}}}\n", value.text, body.text),
                    [value, body](Variables &v) {
                        for (uint32_t left = value.run(v) % 5; left; --left)
                            if (body.run(v))
                                return true;
                        return false;
                    }};
        const Code<uint32_t> limit = expression(1);
        const Code<bool> other = statements(depth - 1);
        return {fmt::format("if ({} < {}) {{\n{}}} else {{\n{}}}\n", value.text, limit.text, body.text, other.text),
                [=](Variables &v) { return value.run(v) < limit.run(v) ? body.run(v) : other.run(v); }};
    }

    std::mt19937 m_random;
};

} // namespace

TEST_P(CpuRig, RandomKernelsMatchTheirMeaningThreadByThread)
{
    static constexpr std::pair<Dim3, Dim3> shapes[] = {
        {{301, 2}, {1}}, {{11, 3}, {100}}, {{19, 4}, {5, 6}}, {{2}, {512, 2}}, {{67}, {32}}};
    std::vector<uint32_t> table(tableSize);
    for (uint32_t at = 0; at < tableSize; ++at)
        table[at] = tableEntry(at);
    const unsigned firstSeed = testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 100 : 0;
    for (unsigned seed = firstSeed; seed < firstSeed + 24; ++seed) {
        const Code<bool> body = KernelMaker(seed).statements(2);
        const auto [grid, block] = shapes[seed % std::size(shapes)];
        const uint32_t n = seed % 2 ? 37 : 0xFFFFFF00;
        std::vector<uint32_t> expected;
        for (uint32_t id = 0; id < grid.volume() * block.volume(); ++id) {
            const Dim3 thread = block.at(id % block.volume());
            const Dim3 place = grid.at(id / block.volume());
            Variables variables{thread.x, thread.y, place.x, place.y, id, n, 0, thread.x, id, 7};
            body.run(variables);
            expected.insert(expected.end(), variables.begin() + firstAssigned, variables.end());
        }
        onEachSimdTarget([&, grid = grid, block = block] {
            load("(uint4 *out, const unsigned *table, unsigned n) {\n"
                 "unsigned id = ((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y) * blockDim.x + "
                 "threadIdx.x;\n"
                 "unsigned a = 0, b = threadIdx.x, c = id, d = 7;\n" +
                 body.text + "done: out[id] = make_uint4(a, b, c, d); }");
            expectRepeatedly(expected, grid, block, table, n);
        });
    }
}

} // namespace wg::test
