#include "core/replay/engine/trace/State.h"
#include "core/run/engine/Jobs.h"
#include "tests/replay/Replayed.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

#include <fstream>

namespace wg::test {
namespace {

using namespace replay;
using enum Motion;

constexpr bool backwards = true;

Breakpoint at(int line, std::string condition = {})
{
    return {{.line = line}, std::move(condition)};
}

Stop stopAt(Replayed &lab, const Thread &thread, int line, uint64_t occurrence = 0)
{
    return lab.open({.thread = thread, .event = Moment::Event::Arrival, .line = line, .occurrence = occurrence});
}

TEST(Trace, ShowsVariablesByTheirNamesAndTypes)
{
    Replayed lab(R"(//@ buffer float a[64] = iota
//@ buffer float fresh[1]
//@ launch k<<<1, 32>>>(a, fresh, 5)
enum Colour { Red, Green };
struct Item { float2 place; int weights[2]; unsigned low : 3; int high : 5; };
__global__ void k(const float *a, float *fresh, int n)
{
    int i = threadIdx.x;
    const float *p = a + i + 10;
    bool inside = i < n && i > 1, odd = i & 1;
    float sum;
    float loaded = *fresh;
    long long big = -(1ll << 40) * i;
    Colour colour = Green;
    Item item;
    item.place.x = 1.5f, item.weights[1] = i, item.low = 5, item.high = -3;
    int chosen = 1;
    if (odd || (inside && n > 9))
        chosen = 2;
    else
        chosen = 3;
    for (int t = 0; t < n; ++t) {
        int twice = 2 * t;
        sum += twice;
    }
    inside = n < 0;
    if (n > 0)
        *fresh = sum + loaded + inside + chosen + big + colour + *p;
}
)");
    const Stop early = stopAt(lab, threadAt(0, 7), 9);
    EXPECT_EQ(valueOf(early, "i"), "7");
    EXPECT_EQ(valueOf(early, "p"), "") << "it is not declared yet";

    const Stop stop = stopAt(lab, threadAt(0, 7), 24, 3);
    for (const auto &[name, text] : {std::pair{"n", "5"},
                                     {"p", "a + 17"},
                                     {"inside", "false"},
                                     {"odd", "true"},
                                     {"sum", "unset"},
                                     {"loaded", "unset"},
                                     {"big", "-7696581394432"},
                                     {"colour", "Green"},
                                     {"chosen", "2"},
                                     {"t", "3"},
                                     {"twice", "6"}})
        EXPECT_EQ(valueOf(stop, name), text) << name;
    const std::vector<Variable> &variables = stop.frames[0].variables;
    const Variable &item = *std::ranges::find(variables, "item", &Variable::name);
    ASSERT_EQ(item.parts.size(), 4U);
    EXPECT_EQ(item.parts[0].text + item.parts[1].text + item.parts[2].text + item.parts[3].text,
              "{x = 1.5, y = unset}{unset, 7}5-3");
    EXPECT_EQ(item.parts[1].type, "int[2]");
    EXPECT_EQ(std::ranges::find(variables, "p", &Variable::name)->parts.at(0).text, "17");

    EXPECT_EQ(valueOf(stopAt(lab, threadAt(0, 7), 23, 1), "twice"), "") << "it belongs to the round before";
    EXPECT_EQ(valueOf(stopAt(lab, threadAt(0, 2), 21), "chosen"), "1");
    EXPECT_EQ(valueOf(stopAt(lab, threadAt(0, 2), 26), "inside"), "true");
    EXPECT_EQ(valueOf(stopAt(lab, threadAt(0, 2), 27), "inside"), "false");
}

const char *const callingLab = R"(//@ buffer int out[64] = zeros
//@ launch k<<<2, 32>>>(out)
__device__ int sumTo(int n)
{
    if (n == 0)
        return 0;
    return n + sumTo(n - 1);
}
__device__ __forceinline__ int doubled(int x)
{
    return 2 * x;
}
__global__ void k(int *out)
{
    int i = blockIdx.x * 32 + threadIdx.x;
    out[i] = sumTo(i % 3);
    __syncthreads();
    int total = doubled(i);
    for (int t = 0; t < 9; ++t)
        total += t;
    __syncthreads();
    out[i] += total;
}
)";

TEST(Trace, StepsIntoOverAndOutInBothDirections)
{
    Replayed lab(callingLab);
    const Stop call = lab.go(lab.open({threadAt(0, 2)}), Over);
    EXPECT_EQ(lineOf(call), 16);
    EXPECT_EQ(lineOf(lab.go(call, Over)), 17);
    EXPECT_EQ(lab.go(lab.go(call, Over), Over, backwards).step, call.step);
    EXPECT_EQ(lab.go(call, Into).frames.front().function, "sumTo");

    const Stop deepest = lab.go(call, Over, false, {at(6)});
    ASSERT_EQ(deepest.frames.size(), 4U);
    EXPECT_EQ(valueOf(deepest, "n") + valueOf(deepest, "n", 1) + valueOf(deepest, "n", 2) + valueOf(deepest, "i", 3),
              "0122");
    EXPECT_EQ(lab.go(deepest, Out).frames.size(), 3U);
    EXPECT_LT(lab.go(deepest, Out, backwards).step, deepest.step);
    EXPECT_EQ(lab.go(deepest, Out, backwards).frames.size(), 3U);

    const Stop barrier = lab.go(call, ToBarrier);
    EXPECT_EQ(lineOf(barrier), 17);
    const Stop inlined = lab.go(lab.go(barrier, Into), Into);
    ASSERT_EQ(inlined.frames.size(), 2U);
    EXPECT_EQ(valueOf(inlined, "x"), "2");
    EXPECT_EQ(inlined.frames[1].place.line, 18);

    const Stop end = lab.go(barrier, Continue);
    EXPECT_EQ(lineOf(end), 23);
    EXPECT_EQ(lineOf(lab.go(end, ToBarrier, backwards)), 21);
    EXPECT_EQ(lab.go(end, Continue, backwards).step, 0U);
}

TEST(Trace, ListsEachArrivalOnceAndStopsAtAWriteAfterItsCall)
{
    Replayed lab(callingLab);
    std::vector<int> lines;
    for (const Frame &step : lab.ask<Steps>(StepsQuery{threadAt(0, 1)}).steps)
        lines.push_back(step.place.line);
    lines.resize(11);
    EXPECT_EQ(lines, (std::vector{15, 16, 5, 7, 5, 6, 17, 18, 11, 19, 20}));

    const History history = lab.why("out[2]");
    const Stop stop = lab.open(momentOf(history, history.writes.at(0)));
    EXPECT_EQ(lineOf(stop), 16);
    EXPECT_EQ(stop.touches.at(0).label + " = " + stop.touches.at(0).value, "out[2] = 3");
    const Stop arrival = stopAt(lab, stop.thread, 16);
    ASSERT_LT(arrival.step, stop.step);
    EXPECT_EQ(arrival.touches.at(0).label, "out[2]") << "the line goes on to write it, after the call";
}

TEST(Trace, BreaksOnTheThreadTheBlockOrAVariable)
{
    Replayed lab(callingLab);
    const auto search = [&](const Breakpoint &breakpoint) { return lab.ask<Stop>(SearchQuery{{breakpoint}}); };
    EXPECT_EQ(search(at(17, "blockIdx.x == 1 && threadIdx.x == 9")).thread, threadAt(1, 9));
    const Stop found = search(at(20, "i == 40 && t > 6"));
    EXPECT_EQ(found.thread, threadAt(1, 8));
    EXPECT_EQ(valueOf(found, "t"), "7");
    EXPECT_EQ(valueOf(lab.go(found, Continue, backwards, {at(20, "t % 4 == 1")}), "t"), "5");
    EXPECT_EQ(valueOf(lab.go(found, Continue, backwards, {at(19, "t == 2")}), "t"), "2");
    EXPECT_EQ(lineOf(search(at(14))), 15);
    EXPECT_NE(search(at(20, "t == 99")).note.find("No thread"), std::string::npos);
    for (const auto &[condition, cause] : {std::pair{"nope > 1", "nope"},
                                           {"t ==", "cannot be used"},
                                           {"t[1]", "not an array"},
                                           {"out[i] > 0", "changes `out`"}})
        EXPECT_NE(lab.failureOf(SearchQuery{{at(20, condition)}}).find(cause), std::string::npos) << condition;
    EXPECT_NE(lab.failureOf(OpenQuery{{threadAt(0, 32)}}).find("no thread (32, 0, 0)"), std::string::npos);
    EXPECT_NE(lab.failureOf(OpenQuery{{threadAt(0, 0, 1)}}).find("no launch 1"), std::string::npos);
}

TEST(Trace, ShowsTheWarpAndSharedMemoryAsTheyWere)
{
    Replayed lab(R"(//@ buffer int out[40]
//@ launch k<<<1, 40, 160>>>(out)
__global__ void k(int *out)
{
    extern __shared__ int s[];
    int t = threadIdx.x;
    if (t == 39)
        return;
    if (t < 34) {
        s[t] = t;
        __syncthreads();
    } else if (t < 36) {
        s[t] = -t;
        __syncthreads();
    }
    out[t] = s[33];
}
)");
    using enum WarpLane::State;
    const Stop first = stopAt(lab, threadAt(0, 33), 10);
    const Stop second = stopAt(lab, threadAt(0, 35), 13);
    ASSERT_EQ(first.warp.size(), 8U);
    EXPECT_EQ(first.warpColumns.at(0), "t");
    EXPECT_EQ(first.warp[5].values.at(0), "37");
    EXPECT_EQ(first.warp[0].state, Active);
    EXPECT_EQ(first.warp[4].state, Inactive);
    EXPECT_TRUE(first.warp[2].state == Waiting || second.warp[0].state == Waiting)
        << "one branch comes before the other";

    const auto element = [](const Stop &stop, size_t index) {
        return valueAt<int>(std::as_bytes(std::span(stop.shared.at(0).bytes)), 4 * index);
    };
    const Stop later = lab.go(first, Over);
    EXPECT_EQ(first.shared.at(0).layout.shape, buffer::Shape{40});
    EXPECT_EQ(element(later, 5), 5);
    EXPECT_EQ(element(lab.go(later, Over, backwards), 5), int(0xCDCDCDCD));
    EXPECT_EQ(lineOf(lab.ask<Stop>(SwitchQuery{later.thread, later.step, {32, 0, 0}})), 11);
}

TEST(Trace, MarksTheLanesThatHaveLeftAsExited)
{
    Replayed lab(R"(//@ buffer int out[4]
//@ launch k<<<1, 4>>>(out)
__global__ void k(int *out)
{
    int t = threadIdx.x;
    if (t == 3)
        return;
    if (t < 2) {
        if (t == 0)
            out[t] = 1;
        out[t] += 2;
    }
}
)");
    std::vector<WarpLane::State> states;
    for (const WarpLane &lane : stopAt(lab, threadAt(0, 0), 10).warp)
        states.push_back(lane.state);
    using enum WarpLane::State;
    EXPECT_EQ(states, (std::vector{Active, Inactive, Exited, Exited}));
}

TEST(Trace, ShowsAVariableAsUnsetUntilItsBranchIsTaken)
{
    Replayed lab(R"(//@ buffer int out[8] = zeros
//@ launch k<<<1, 8>>>(out)
__global__ void k(int *out)
{
    int t = threadIdx.x;
    int a, b, c, d, e, late, own = 8;
    bool f;
    if (t > 3)
        a = 1;
    if (t > 3) {
        b = 2;
        out[t] = 1;
    }
    if (t > 3) c = 3;
    if (t <= 3) out[t] = 2; else d = 4;
    if (t <= 3) {
        out[t] = 3;
    } else {
        out[t] = 4;
        e = 5;
    }
    if (t > 3 && t < 9) { f = true; }
    out[t] += 1;
    late = 7;
    out[t] += 1;
}
)");
    const auto values = [&](uint32_t thread, int line) {
        const Stop stop = stopAt(lab, threadAt(0, thread), line);
        std::string text;
        for (const char *name : {"a", "b", "c", "d", "e", "f", "late", "own"})
            text += valueOf(stop, name) + ' ';
        return text;
    };
    EXPECT_EQ(values(5, 8), "unset unset unset unset unset unset unset 8 ");
    EXPECT_EQ(values(5, 23), "1 2 3 4 5 true unset 8 ");
    EXPECT_EQ(values(1, 25), "unset unset unset unset unset unset 7 8 ");
}

TEST(Trace, KnowsEveryBool)
{
    Replayed lab(R"(//@ buffer int out[8] = zeros
//@ launch k<<<1, 8>>>(out, 3)
__global__ void k(int *out, int n)
{
    int t = threadIdx.x; bool first = t < n; bool second = t > n, fixed = true, third = t == 1;
    bool braced{t != 2};
    bool spread = t > 0 &&
                  t < n;
    bool never, joined = false;
    joined |= t == 1;
    if (t == 7)
        never = t > n;
    if (t == 6)
        out[t] = first + second + fixed + third + braced + spread + joined + never;
}
)");
    const Stop stop = stopAt(lab, threadAt(0, 1), 13);
    std::string text;
    for (const char *name : {"first", "second", "fixed", "third", "braced", "spread", "joined", "never"})
        text += valueOf(stop, name) + ' ';
    EXPECT_EQ(text, "true false true true true true true unset ");
}

TEST(Trace, KnowsTheBoolsOfAHeaderAsItIsInTheEditor)
{
    const QTemporaryDir folder;
    const std::string header = folder.filePath("limits.cuh").toStdString();
    std::ofstream(header) << "// Not saved yet.\n";
    for (const std::string inlining : {"__noinline__", "__forceinline__"}) {
        Replayed lab(R"(//@ buffer int out[8] = zeros
//@ launch k<<<1, 8>>>(out)
#include "limits.cuh"
__global__ void k(int *out) { out[threadIdx.x] = rate(threadIdx.x); }
)");
        lab.request.path = folder.filePath("lab.cu").toStdString();
        lab.request.unsavedHeaders[header] = "__device__ " + inlining + R"( int rate(int t)
{
    bool small = t < 3, odd = t % 2 == 1;
    bool never;
    if (t == 7)
        never = t > 9;
    if (t == 6)
        return small + odd + never;
    return 0;
}
)";
        const Stop stop = lab.ask<Stop>(SearchQuery{{{{header, 9}, "threadIdx.x == 2"}}});
        EXPECT_EQ(valueOf(stop, "small") + ' ' + valueOf(stop, "odd") + ' ' + valueOf(stop, "never"),
                  "true false unset")
            << inlining;
    }
}

// `one` gives its header the compiler's first file number, which the source then takes over.
TEST(Trace, PlacesInlinedCallsInTheirOwnFiles)
{
    const QTemporaryDir folder;
    const std::string inner = folder.filePath("inner.cuh").toStdString();
    const std::string outer = folder.filePath("outer.cuh").toStdString();
    std::ofstream(inner) << "__device__ __forceinline__ int twice(int x)\n{\n    return 2 * x;\n}\n"
                            "__device__ __noinline__ int one() { return 1; }\n";
    std::ofstream(outer) << "\n\n\n\n__device__ __forceinline__ int odd(int x)\n{\n    return twice(x) + 1;\n}\n";
    Replayed lab(R"(//@ buffer int out[8] = zeros
//@ launch k<<<1, 8>>>(out)
#include "inner.cuh"
#include "outer.cuh"
__global__ void k(int *out)
{
    out[threadIdx.x] = odd(threadIdx.x) + one();
}
)");
    lab.request.path = folder.filePath("lab.cu").toStdString();
    std::vector<std::string> places;
    for (const Frame &frame : lab.ask<Stop>(SearchQuery{{{{inner, 3}}}}).frames)
        places.push_back(frame.place.file + ':' + std::to_string(frame.place.line));
    EXPECT_EQ(places, (std::vector<std::string>{inner + ":3", outer + ":7", ":7"}));
}

class Findings : public testing::TestWithParam<const char *>
{
};

TEST_P(Findings, OpenTheirThreadsAtTheirLines)
{
    std::ifstream file(std::string(WARPGLASS_SOURCE_DIR "/tests/cases/faulty/") + GetParam() + ".cu");
    Replayed lab({std::istreambuf_iterator<char>(file), {}});
    const Finding finding = run::checkLab(lab.bench, lab.request, [](const run::Progress &) {}).findings.at(0);
    const std::vector<Moment> moments = momentsOf(finding);
    ASSERT_EQ(moments.size() == 2, finding.kind == FindingKind::Race || finding.otherThread.has_value());
    for (const Moment &moment : moments) {
        const Stop stop = lab.open(moment);
        EXPECT_EQ(lineOf(stop), moment.line);
        const auto isCause = [&](const Touch &touch) {
            return touch.cell.element == finding.index && touch.isBad == (finding.kind == FindingKind::OutOfBounds);
        };
        if (finding.kind == FindingKind::Race || finding.kind == FindingKind::OutOfBounds) {
            EXPECT_TRUE(std::ranges::any_of(stop.touches, isCause)) << finding.message;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Trace, Findings,
                         testing::Values("assert_month_index", "barrier_per_branch", "guard_missing_write",
                                         "local_overrun_median", "nonatomic_histogram", "second_sync_gram",
                                         "shared_overrun_halo", "shuffle_short_mask", "uninit_accumulator"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace wg::test
