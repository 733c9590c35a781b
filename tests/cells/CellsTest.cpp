#include "core/cells/Envelope.h"
#include "core/cells/Errors.h"
#include "core/cells/Measures.h"
#include "core/cells/Tile.h"
#include "tests/support/Reports.h"

#include <gtest/gtest.h>

#include <random>

namespace wg::cells {
namespace {

using test::counting;
using test::layoutOf;

std::shared_ptr<const Subject> subjectOf(const buffer::Layout &layout, const test::Numbers &device,
                                         const test::Numbers &host = {})
{
    return std::make_shared<Subject>(Subject{test::makeBuffer("b", layout, device, host)});
}

Samples everything(const Plane &plane)
{
    Samples samples;
    plane.read(samples, 0, plane.size());
    return samples;
}

const Slicing matrix{0, 1};

TEST(Plane, TellsTheKindsOfBadCellApart)
{
    const auto subject =
        subjectOf(layoutOf("float", {6}), counting({{1, 9}, {2, NAN}, {3, INFINITY}, {4, {}}}), counting());
    const std::vector<uint8_t> marks{0, Mismatch, Mismatch | NotANumber, Mismatch | Infinite, Mismatch | NeverWritten,
                                     0};
    EXPECT_EQ(everything({subject, Source::Device}).marks, marks);
    const Samples difference = everything({subject, Source::Difference});
    EXPECT_EQ(difference.marks, marks);
    EXPECT_EQ(difference.values[1], 8);
    EXPECT_TRUE(std::isnan(difference.values[4]));
    EXPECT_EQ(everything({subject, Source::Host}).values[2], 2);
    EXPECT_EQ(everything({subject, Source::Before}).marks, std::vector<uint8_t>(6, NeverWritten));
}

TEST(Plane, AByteThatEqualsThePoisonIsNoAlarm)
{
    EXPECT_EQ(Plane(subjectOf(layoutOf("unsigned char", {256}), counting()), Source::Device).marksAt(0xCD), 0);
    const Plane compared(subjectOf(layoutOf("unsigned char", {256}), counting({{7, {}}}), counting()), Source::Device);
    EXPECT_EQ(compared.marksAt(0xCD), 0);
    EXPECT_EQ(compared.marksAt(7), Mismatch | NeverWritten);
}

TEST(Plane, MarksLargeIntegersThatADoubleCannotTellApart)
{
    const auto near = [](int64_t step) {
        return [step](uint64_t i) { return (int64_t{1} << 60) + step * int64_t(i); };
    };
    EXPECT_EQ(everything({subjectOf(layoutOf("long long", {2}), near(1), near(0)), Source::Difference}).marks,
              (std::vector<uint8_t>{0, Mismatch}));
}

TEST(Plane, ShowsWhatChangedSinceThePreviousRun)
{
    Subject subject = *subjectOf(layoutOf("float", {4}), counting({{1, 1.5}, {3, NAN}}));
    subject.previous = subjectOf(layoutOf("float", {4}), counting({{3, NAN}}))->buffer.device;
    const Samples change = everything({std::make_shared<Subject>(subject), Source::Change});
    EXPECT_EQ(change.marks, (std::vector<uint8_t>{0, Changed, 0, NotANumber}));
    EXPECT_EQ(change.values[1], 0.5);
}

TEST(Plane, EverySlicingOfEveryTypeAgreesWithItsCells)
{
    const std::vector<Slicing> slicings{{2, 3, {}, {1, 2, 0, 0}}, {0, 2, {}, {0, 1, 0, 2}},
                                        {1, 2, 3, {1, 0, 0, 0}},  {2, 3, 1, {1, 0, 0, 0}},
                                        {.rowLength = 11},        {.rowLength = 7, .component = 0}};
    for (const std::string &type : buffer::builtinTypeNames()) {
        const auto small = [](uint64_t wrongEvery) {
            return [wrongEvery](uint64_t i) { return double(i % wrongEvery == 3 ? i % 50 == 0 : i % 50); };
        };
        const auto subject = subjectOf(layoutOf(type.c_str(), {2, 3, 5, 4}), small(7), small(~uint64_t{0}));
        const run::Buffer &buffer = subject->buffer;
        for (const Slicing &slicing : slicings) {
            const Plane plane(subject, Source::Device, slicing);
            const Samples samples = everything(plane);
            for (uint64_t at = 0; at < plane.size(); ++at) {
                const auto [element, component] = plane.cellAt(at);
                const double value = buffer::toDouble(buffer.view(buffer.device).value(element, component));
                const double host = buffer::toDouble(buffer.view(buffer.host).value(element, component));
                ASSERT_EQ(samples.values[at], value) << type;
                ASSERT_EQ(samples.marks[at], value != host ? Mismatch : 0) << type;
                ASSERT_EQ(plane.positionOf({element, component}), at) << type;
            }
        }
    }
}

TEST(Plane, AnElementOfAnotherSliceHasNoPosition)
{
    const Plane plane(subjectOf(layoutOf("int", {3, 4, 5}), counting()), Source::Device, {1, 2, {}, {1, 0, 0}});
    EXPECT_EQ(plane.positionOf({27}), 7u);
    EXPECT_FALSE(plane.positionOf({7}));
    EXPECT_FALSE(plane.positionOf({60}));
}

TEST(Overview, OneBadCellAndOneOutlierShowAtEveryLevelOfAnyShape)
{
    std::mt19937_64 random(1);
    for (const buffer::Shape &shape : {buffer::Shape{701, 533}, {3, 150'001}, {150'001, 3}, {130, 2049}, {5, 5}}) {
        const uint64_t count = buffer::elementCount(shape);
        const uint64_t nan = random() % (count - 1);
        const uint64_t outlier = count - 1;
        const auto subject = subjectOf(layoutOf("float", shape), counting({{nan, NAN}, {outlier, -1e9}}), counting());
        const Overview overview({subject, Source::Device, matrix});
        EXPECT_EQ(overview.counts().of(Mismatch), 2u);
        EXPECT_EQ(overview.counts().of(NotANumber), 1u);
        EXPECT_EQ(overview.range().low, -1e9);
        for (int level = 0; level < 14; ++level) {
            const Rect all = overview.extent(level);
            const Shift shift = overview.shift(level);
            const auto texelOf = [&](uint64_t i) {
                return (i / shape[1] >> shift.y) * all.width + (i % shape[1] >> shift.x);
            };
            Samples texels;
            overview.read(texels, level, all);
            EXPECT_TRUE(texels.marks[texelOf(nan)] & NotANumber) << level;
            EXPECT_EQ(texels.values[texelOf(outlier)], -1e9) << level;
            EXPECT_GE(uint64_t(std::ranges::count(texels.marks, 0)), all.area() - 2) << level;
        }
    }
}

TEST(Tile, AnImageHasThePixelsOfItsChannels)
{
    const auto subject = subjectOf(layoutOf("uchar4", {2, 2}), [](uint64_t i) { return i * 16; });
    const Overview overview({subject, Source::Device, matrix});
    Shading shading{.range = imageRange(overview), .isImage = true};
    std::array<Tile, 1> tiles;
    render(tiles, overview, 0, shading);
    EXPECT_EQ(tiles[0].pixels, (std::vector<uint32_t>{0x30001020, 0x70405060, 0xb08090a0, 0xf0c0d0e0}));
    shading.usesAlpha = false;
    render(tiles, overview, 0, shading);
    EXPECT_EQ(tiles[0].pixels[1], 0xff405060);
}

TEST(Envelope, KeepsEveryPeakAndMark)
{
    const auto flat = [](uint64_t i) { return i == 123'457 ? 7.0 : i == 9 ? NAN : 1.0; };
    const Envelope envelope({subjectOf(layoutOf("float2", {100'000}), flat), Source::Device});
    for (const uint64_t buckets : {10, 1000}) {
        const std::vector<Extent> extents = envelope.reduce(0, 100'000, buckets);
        EXPECT_EQ(extents[123'457 / 2 * buckets / 100'000 * 2 + 1].range, (Range{1, 7}));
        EXPECT_EQ(extents[0].marks, 0);
        EXPECT_EQ(extents[1].marks, NotANumber);
    }
}

TEST(Measures, SummarizesARectangleOfLargeCloseValues)
{
    const auto subject =
        subjectOf(layoutOf("double", {300, 200}), [](uint64_t i) { return i == 200 ? NAN : 1e12 + double(i % 2); });
    const Plane plane(subject, Source::Device, matrix);
    const Summary summary = summarize(plane, {2, 1, 100, 299});
    EXPECT_EQ(summary.count, 29'900u);
    EXPECT_EQ(summary.range, (Range{1e12, 1e12 + 1}));
    EXPECT_NEAR(summary.deviation(), 0.5, 1e-3);
    EXPECT_EQ(summarize(plane, {0, 0, 2, 2}).count, 3u);
}

TEST(Measures, SmallIntegersEachHaveABin)
{
    const auto subject = subjectOf(
        layoutOf("int", {30}), [](uint64_t i) { return i % 3; }, [](uint64_t i) { return i % 3 % 2; });
    const Histogram counted = histogram({subject, Source::Device}, {0, 2});
    ASSERT_EQ(counted.bins.size(), 3u);
    EXPECT_EQ(counted.bins[1].count, 10u);
    EXPECT_EQ(counted.bins[1].unequal, 0u);
    EXPECT_EQ(counted.bins[2].unequal, 10u);
}

TEST(Measures, TheSearchForAMarkGoesRoundTheEnd)
{
    const Plane plane(subjectOf(layoutOf("int", {50'000}), counting({{5, 0}, {40'000, 0}}), counting()),
                      Source::Device);
    EXPECT_EQ(findMark(plane, Mismatch, 6, Direction::Forward), 40'000u);
    EXPECT_EQ(findMark(plane, Mismatch, 40'001, Direction::Forward), 5u);
    EXPECT_EQ(findMark(plane, Mismatch, 39'999, Direction::Backward), 5u);
    EXPECT_EQ(findMark(plane, Mismatch, 4, Direction::Backward), 40'000u);
    EXPECT_FALSE(findMark(plane, NotANumber, 77, Direction::Forward));
}

TEST(Errors, ThinningLosesNoOutlier)
{
    const auto subject = subjectOf(layoutOf("float", {200'000}), counting({{77'777, 0}, {77'778, NAN}}), counting());
    const std::vector<ErrorPoint> points = errorsByIndex(subject, 0, 200'000, 100);
    ASSERT_EQ(points.size(), 102u);
    const auto ofKind = [](const auto &all, ErrorPoint::Kind kind) {
        return *std::ranges::find(all, kind, &ErrorPoint::kind);
    };
    EXPECT_EQ(ofKind(points, ErrorPoint::Kind::Mismatch).element, 77'777u);
    EXPECT_EQ(ofKind(points, ErrorPoint::Kind::Mismatch).y, 77'777);
    EXPECT_EQ(ofKind(points, ErrorPoint::Kind::NoValue).element, 77'778u);

    const Scatter pairs = scatter(subject, 40);
    EXPECT_EQ(pairs.points.size(), 41u);
    EXPECT_EQ(ofKind(pairs.points, ErrorPoint::Kind::Mismatch).x, 77'777);
}

TEST(Errors, UlpsAreBinnedByPowersOfTwo)
{
    const auto off = [](uint64_t i) { return 1 + std::ldexp(std::array{0, 0, 1, 3, 4096}[i], -23); };
    const UlpHistogram counted = ulpHistogram(subjectOf(layoutOf("float", {5}), off, [](uint64_t) { return 1.0; }));
    ASSERT_EQ(counted.bins.size(), 14u);
    EXPECT_EQ(counted.bins[0].matches, 2u);
    EXPECT_EQ(counted.bins[2].matches, 1u);
    EXPECT_EQ(counted.bins[13].mismatches, 1u);
    EXPECT_EQ(counted.bins[13].element, 4u);
    EXPECT_EQ(counted.tolerance, 168u) << "2e-5 at 1";
}

} // namespace
} // namespace wg::cells
