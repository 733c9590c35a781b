#include "core/buffer/Pattern.h"
#include "core/buffer/Statistics.h"
#include "tests/buffer/Owned.h"

#include <Random123/philox.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>
#include <functional>

namespace wg::buffer {
namespace {

using Kind = Fill::Kind;

void onEachTarget(const std::function<void()> &test)
{
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target | HWY_SCALAR | HWY_EMU128);
        test();
    }
    hwy::SetSupportedTargetsForTest(0);
}

uint64_t digest(const Owned &buffer)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const std::byte byte : buffer.bytes)
        hash = (hash ^ uint64_t(byte)) * 0x100000001b3;
    return hash;
}

std::string stored(Scalar scalar, const Number &number, Notation notation = Notation::Decimal)
{
    std::byte bytes[8];
    store(scalar, bytes, number);
    return format(scalar, bytes, notation);
}

TEST(Element, KnowsEachSpelling)
{
    EXPECT_EQ(builtinType("int long  unsigned long")->name, "unsigned long long");
    EXPECT_EQ(builtinType("std::uint8_t")->uniformScalar(), Scalar::U8);
    EXPECT_EQ(builtinType("uchar3")->bytes, 3);
    EXPECT_EQ(builtinType("__half2")->components[1].offset, 2);
    EXPECT_FALSE(builtinType("float5"));
    EXPECT_FALSE(particleType().uniformScalar());
}

TEST(Element, ConvertsAsCudaDoes)
{
    EXPECT_EQ(stored(Scalar::U8, int64_t{300}), "44");
    EXPECT_EQ(stored(Scalar::I32, -2.9), "-2");
    EXPECT_EQ(stored(Scalar::I64, 1e30), "9223372036854775807");
    EXPECT_EQ(stored(Scalar::F16, 0.1), "0.1");
    EXPECT_EQ(stored(Scalar::F16, 2049.0), "2048");
    EXPECT_EQ(stored(Scalar::F16, 2049.0000001), "2050");
    EXPECT_EQ(stored(Scalar::F16, 65520.0), "inf");
    EXPECT_EQ(stored(Scalar::F16, 6e-8, Notation::Hex), "0x0001");
    EXPECT_EQ(stored(Scalar::BF16, -1.5, Notation::Bits), "1 01111111 1000000");
    EXPECT_FALSE(fits(Scalar::I64, 0x1p63));
    EXPECT_TRUE(fits(Scalar::U8, 255.5));
}

TEST(Element, EverySmallFloatSurvivesADouble)
{
    for (const Scalar scalar : {Scalar::F16, Scalar::BF16}) {
        for (uint32_t bits = 0; bits < 0x10000; ++bits) {
            const Number value = load(scalar, reinterpret_cast<std::byte *>(&bits));
            uint32_t back = 0;
            store(scalar, reinterpret_cast<std::byte *>(&back), value);
            ASSERT_EQ(back, std::isnan(toDouble(value)) ? 0x7fff : bits);
        }
    }
}

// Users' labs depend on these numbers. They can never change.
TEST(Fill, ASeedGivesTheSameBitsEverywhere)
{
    onEachTarget([] {
        EXPECT_EQ(digest(Owned("float", {70'001}, {Kind::Rand, 1})), 12147125589062883672u);
        EXPECT_EQ(digest(Owned("float", {70'001}, {Kind::Randn, 1})), 2412343049475485898u);
        EXPECT_EQ(digest(Owned("double", {1001}, {Kind::Rand, 2})), 2436461174530803579u);
        EXPECT_EQ(digest(Owned("double", {1001}, {Kind::Randn, 2})), 12739280838820559172u);
        EXPECT_EQ(digest(Owned("half", {1001}, {Kind::Randn, 3})), 5501016182030289788u);
        EXPECT_EQ(digest(Owned("int2", {1001}, {Kind::Randint, 4, -5, 1000})), 10102683865577274339u);
    });
}

TEST(Fill, RandIsPhiloxAndRandnIsBoxMuller)
{
    const Owned uniform("float", {256}, {Kind::Rand, 7});
    const Owned normal("float", {256}, {Kind::Randn, 7});
    for (uint32_t i = 0; i < 64; ++i) {
        const r123::Philox4x32::ctr_type words = r123::Philox4x32()({{i, 0, 0, 0}}, {{7, 0}});
        EXPECT_EQ(uniform[i], (words[0] >> 8) * 0x1p-24);
        EXPECT_NEAR(
            normal[i],
            std::sqrt(-2 * std::log(words[0] * 0x1p-32)) * std::sin(int32_t(words[2]) * 0x1p-32 * std::acos(-1)), 2e-6);
    }
}

TEST(Fill, HasTheRightDistributions)
{
    const Owned normal("float", {1'000'000}, {Kind::Randn, 5});
    const Statistics bell = statistics(normal.view(), 0);
    EXPECT_NEAR(bell.mean, 0, 0.004);
    EXPECT_NEAR(bell.deviation, 1, 0.003);
    EXPECT_GT(bell.max, 4);
    EXPECT_LT(statistics(Owned("__nv_bfloat16", {100'000}, {Kind::Rand, 5}).view(), 0).max, 1);
    const Statistics dice = statistics(Owned("char", {10'000}, {Kind::Randint, 5, -3, 4}).view(), 0);
    EXPECT_EQ(std::pair(dice.min, dice.max), std::pair(-3.0, 3.0));
    EXPECT_EQ(Owned("float", {3}, {Kind::Randn, 5})[2], normal[2]);
}

TEST(Fill, ReachesEveryComponent)
{
    EXPECT_EQ(Owned("int3", {2}, {Kind::Iota}).view().format(1), "{3, 4, 5}");
    EXPECT_EQ(Owned(particleType(), {200}, {Kind::Iota}).view().format(100), "{44, 301, 302}");
    EXPECT_EQ(Owned("uchar3", {70'000}, {.kind = Kind::Constant, .values = {1.0}}).view().format(69'999), "{1, 1, 1}");
    EXPECT_EQ(Owned("int2", {2}, {.kind = Kind::List, .values = {1.0, 2.0, 3.0}}).view().format(1), "{3, 0}");
    EXPECT_TRUE(Owned("double2", {2}).view().isPoison(1, 1));
}

TEST(Statistics, CoversARegionAndExtremeValues)
{
    onEachTarget([] {
        Owned grid("double", {4, 5}, {Kind::Iota});
        grid.set(7, double(NAN));
        grid.set(12, -HUGE_VAL);
        const Statistics part = statistics(grid.view(), 0, Region{6, 3, 2, 5});
        EXPECT_EQ(std::tuple(part.finite, part.nans, part.infinities, part.min, part.max, part.sum),
                  std::tuple(4, 1, 1, 6, 13, 38));
        EXPECT_NEAR(part.deviation, std::sqrt(7.25), 1e-14);
        for (const double size : {1e-200, 1e308})
            EXPECT_NEAR(statistics(Owned("double", {5000}, {.kind = Kind::Constant, .values = {size}}).view(), 0).rms /
                            size,
                        1, 1e-12);
    });
}

TEST(Diff, ReportsEveryFigure)
{
    onEachTarget([] {
        const Owned host("float", {150'001}, {.kind = Kind::Constant, .values = {2.0}});
        Owned device = host;
        device.set(150'000, 2 + 0x3p-22);
        Diff diff = compare(device.view(), host.view());
        EXPECT_EQ(std::tuple(diff.mismatches, diff.maxAbs, diff.maxRel, diff.maxUlp),
                  std::tuple(0, 0x3p-22, 0x3p-23, 3));
        EXPECT_DOUBLE_EQ(diff.tolerances[0].atol, 2e-5);
        EXPECT_EQ(compare(device.view(), host.view(), {0}).firstIndex, 150'000);

        device.set(70'000, 3.0);
        device.set(140'000, double(NAN));
        device.set(140'001, HUGE_VAL);
        diff = compare(device.view(), host.view());
        EXPECT_EQ(std::tuple(diff.mismatches, *diff.firstIndex, diff.maxAbs, diff.deviceNans, diff.deviceInfinities),
                  std::tuple(3, 70'000, 1, 1, 1));
        EXPECT_EQ(compare(device.view(), device.view()).mismatches, 0);
        EXPECT_EQ(compare(host.view(), device.view(), {1e9, 1e9}).mismatches, 2);
    });
}

TEST(Diff, MarksAgreeWithSingleComparisons)
{
    onEachTarget([] {
        for (const char *type : {"float", "double3", "half"}) {
            Owned device(type, {2500}, {Kind::Randn, 1});
            Owned host(type, {2500}, {Kind::Randn, 2});
            for (int i = 0; i < 16; ++i) {
                const double special[] = {NAN, HUGE_VAL, -HUGE_VAL, 0};
                device.set(i, special[i % 4]);
                host.set(i, special[i / 4]);
            }
            const Diff diff = compare(device.view(), host.view(), {0.5, 1});
            std::vector<uint8_t> marks(2500);
            markMismatches(marks, 0, device.view(), host.view(), diff.tolerances);
            uint64_t count = 0;
            for (size_t i = 0; i < marks.size(); count += marks[i++]) {
                bool isWrong = false;
                for (size_t c = 0; c < diff.tolerances.size(); ++c)
                    isWrong |= !matches(device.layout.type.components[c].scalar, device.view().at(i, c),
                                        host.view().at(i, c), {0.5, 1});
                ASSERT_EQ(marks[i], isWrong) << type << i;
            }
            EXPECT_EQ(count, diff.mismatches);
        }
    });
}

TEST(Diff, IntegersAreExactAndFieldsHaveTheirOwnTolerance)
{
    const Owned host("longlong2", {3}, {.kind = Kind::Constant, .values = {INT64_MAX}});
    Owned device = host;
    device.set(1, INT64_MAX - 1, 0);
    device.set(1, INT64_MAX - 1, 1);
    EXPECT_EQ(compare(device.view(), host.view()).mismatches, 1);
    EXPECT_EQ(compare(device.view(), host.view(), {{}, 1}).mismatches, 0);

    Owned particles(particleType(), {2}, {Kind::Iota});
    particles.set(0, 1e30, 1);
    Owned moved = particles;
    moved.bytes[1] = poison;
    EXPECT_EQ(compare(moved.view(), particles.view()).mismatches, 0);
    moved.set(1, 5.01, 2);
    EXPECT_EQ(compare(moved.view(), particles.view()).firstIndex, 1);
}

/// The pattern of an 8 by 12 buffer that has `got(row, column, right value)`; nothing leaves a cell unwritten.
std::string patternOf(const std::function<std::optional<double>(int, int, const Owned &)> &got)
{
    const Owned host("float", {8, 12}, {Kind::Randn, 1});
    Owned device("float", {8, 12});
    for (int index = 0; index < 96; ++index) {
        if (const std::optional<double> value = got(index / 12, index % 12, host))
            device.set(index, *value);
    }
    const std::optional<Pattern> pattern =
        findPattern("m", device.view(), host.view(), nullptr, compare(device.view(), host.view()));
    return pattern ? std::string(name(pattern->kind)) + ": " + pattern->message : "none";
}

#define EXPECT_PATTERN(start, value)                                                                                   \
    EXPECT_EQ(patternOf([]([[maybe_unused]] int r, [[maybe_unused]] int c, const Owned &m) -> std::optional<double> {  \
                  [[maybe_unused]] const double right = m[r * 12 + c];                                                 \
                  return value;                                                                                        \
              }).substr(0, std::strlen(start)),                                                                        \
              start)

TEST(Pattern, NamesOnlyWhatEveryWrongCellFits)
{
    EXPECT_PATTERN("never-written: `m` was never written", std::nullopt);
    EXPECT_PATTERN(
        "never-written: The wrong cells were never written. Only the last 5 elements, `m[7][7]` to `m[7][11]`",
        r * 12 + c < 91 ? std::optional(right) : std::nullopt);
    EXPECT_PATTERN("never-written: The wrong cells were never written. Only the first 5 elements are right.",
                   r * 12 + c < 5 ? std::optional(right) : std::nullopt);
    EXPECT_PATTERN("tail: Only the last element", r == 7 && c == 11 ? 9 : right);
    EXPECT_PATTERN("edge: All the wrong cells are in the first column", c == 0 ? 9 : right);
    EXPECT_PATTERN("edge: All the wrong cells are in the last 2 rows", r > 5 ? 9 : right);
    EXPECT_PATTERN("edge: All the wrong cells are on the border", r % 7 == 0 || c % 11 == 0 ? 9 : right);
    EXPECT_PATTERN("transposed", m[(r * 12 + c) % 8 * 12 + (r * 12 + c) / 8]);
    EXPECT_PATTERN("rounding", right * (1 + 4e-5));
    EXPECT_PATTERN("shifted", m[(r * 12 + c + 1) % 96]);
    EXPECT_PATTERN("scaled: Every cell of `m` is 2 times", 2 * right);
    EXPECT_PATTERN("not-finite", r == 3 && c == 4 ? NAN : right);
    EXPECT_PATTERN("none", r == 3 && c == 4 ? 9 : right);
    EXPECT_PATTERN("none", right + 0.01);
    EXPECT_PATTERN("none", right);
}

} // namespace
} // namespace wg::buffer
