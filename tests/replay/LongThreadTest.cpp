#include "core/replay/engine/trace/Trace.h"
#include "core/run/engine/DebugBuild.h"
#include "core/run/engine/LabScenario.h"
#include "tests/replay/Replayed.h"

#include <gtest/gtest.h>

#include <random>

namespace wg::test {
namespace {

using namespace replay;

/// Every step is a stretch, and there is room for a handful of them.
constexpr TapeLimits cramped{.reelBytes = 1, .checkpointBytes = 4 << 20, .stretchTime = {}};

struct BuiltLab {
    explicit BuiltLab(std::string source)
        : built(run::buildForDebugging(bench, {.source = std::move(source)}, [](const run::Progress &) {})),
          scenario(std::move(built.build), std::move(built.fills), bench.pool)
    {}

    run::Workbench bench;
    run::DebugBuild built;
    run::LabScenario scenario;
};

std::string allThatIsShown(const Stop &stop)
{
    std::string text = std::to_string(stop.step) + stop.note;
    for (const Frame &frame : stop.frames) {
        text += ' ' + frame.function + std::to_string(frame.place.line);
        for (const Variable &variable : frame.variables)
            text += ' ' + variable.name + '=' + variable.text;
    }
    for (const Touch &touch : stop.touches)
        text += ' ' + touch.label + '=' + touch.value;
    for (const WarpLane &lane : stop.warp) {
        text += ' ' + std::to_string(int(lane.state)) + '@' + std::to_string(lane.line);
        for (const std::string &value : lane.values)
            text += ',' + value;
    }
    for (const SharedArray &array : stop.shared)
        text += std::to_string(std::hash<std::string>()(array.bytes));
    return text;
}

std::string busyLab(const std::string &extra)
{
    return R"(//@ buffer unsigned data[2048] = iota
//@ buffer unsigned count[1] = zeros
//@ launch k<<<2, 48>>>(data, count)
__device__ unsigned fold(unsigned x, int depth) { return depth == 0 ? x : 3 * fold(x + 1, depth - 1); }
__global__ void k(unsigned *data, unsigned *count)
{
    __shared__ unsigned tile[48];
    unsigned own[4] = {1, 2, 3, 4}, sum = 0;
    for (int t = 0; t < 40; ++t) {
        tile[threadIdx.x] = data[(t * 300 + threadIdx.x) % 2048];
        if (threadIdx.x % 3 == t % 3) {
            sum += fold(sum, t % 3) + atomicAdd(count, 1);
            __syncthreads();
        } else {
            own[t % 4] += sum + clock();
            __syncthreads();
        }
        sum += tile[47 - threadIdx.x] + __shfl_xor_sync(0xffff << (threadIdx.x & 16), own[1], 1);
        data[(t * 300 + 600 + threadIdx.x) % 2048] += sum;
        __syncthreads();
    }
)" + extra +
           "\n}\n";
}

TEST(LongThread, ShowsTheSameWhenItCanKeepOnlyAFewSteps)
{
    for (const bool usesHeap : {false, true}) {
        BuiltLab lab(busyLab(usesHeap ? "free(malloc(4));" : ""));
        Trace whole(lab.scenario, {threadAt(1, 34)});
        Trace thinned(lab.scenario, {threadAt(1, 34)}, cramped);
        const Tape &tape = thinned.life().tape();
        ASSERT_EQ(tape.hasCheckpoints(), !usesHeap);
        ASSERT_FALSE(tape.wantsCheckpointAt(2));
        EXPECT_LT(tape.bytes(), cramped.checkpointBytes + (1 << 20));
        std::mt19937 random(1);
        for (int round = 0; round < (usesHeap ? 3 : 60); ++round) {
            const MoveQuery query{
                .from = random() % tape.stepCount(), .motion = Motion(random() % 5), .isBackward = random() % 2 == 0};
            ASSERT_EQ(allThatIsShown(thinned.move(query)), allThatIsShown(whole.move(query))) << round;
        }
    }
}

TEST(LongThread, ShowsOnTheWayBackWhatItShowedOnTheWayThere)
{
    BuiltLab lab(R"(//@ buffer int a[80] = iota
//@ buffer int b[80] = ones
//@ repeat 2 as round
//@ launch k<<<2, 40, 160>>>(a, b, round)
//@ swap a, b
//@ end
__device__ int tickets;
struct Pair { int x; float y; };
__device__ Pair walk(int *trail, int n)
{
    int kept[2] = {n, *trail};
    if (n == 0)
        return {kept[1], 0.5f};
    Pair inner = walk(kept, n - 1);
    *trail += inner.x;
    return {inner.x + kept[0], inner.y * 2};
}
__global__ void k(int *a, int *b, int round)
{
    extern __shared__ int bins[];
    int t = threadIdx.x, i = blockIdx.x * 40 + t, own[3];
    if (t % 8 == 7)
        return;
    bins[t] = round;
    for (int j = 0; j < 3; ++j) {
        bool any = __syncthreads_or(t == j + 1);
        own[j] = atomicAdd(&bins[j], a[i]) + atomicAdd(&tickets, 1);
        switch ((t + j) % 3) {
        case 0: own[j] += walk(own, t % 4).x; break;
        case 1: printf("%d %f", own[j], 1.5); continue;
        default: atomicMax(&b[j], own[j] + a[i + 80]);
        }
        unsigned peers = __activemask();
        a[i] += __ballot_sync(peers, own[j] & 1) + b[j] + any;
    }
}
)");
    for (const Thread &thread : {threadAt(1, 2, 1), threadAt(1, 33, 1)}) {
        Trace whole(lab.scenario, {thread}, {.stretchTime = std::chrono::hours(1)});
        std::vector<std::string> shown;
        for (uint64_t step = 0; step < whole.life().tape().stepCount(); ++step)
            shown.push_back(allThatIsShown(whole.move({.from = step})));
        ASSERT_GT(shown.size(), 30U);
        Trace resumed(lab.scenario, {thread}, cramped);
        ASSERT_TRUE(resumed.life().tape().hasCheckpoints());
        for (uint64_t step = shown.size(); step-- > 0;)
            ASSERT_EQ(allThatIsShown(resumed.move({.from = step})), shown[step]);
    }
}

const char *const countingLab = R"(//@ buffer float out[32]
//@ launch k<<<1, 32>>>(out, 300)
__global__ void k(float *out, int n)
{
    float sum = 40;
    for (int t = 0; t < n; ++t) {
        unsigned wrapped = t - 7;
        sum -= 0.25f;
        out[threadIdx.x] = sum + wrapped;
    }
}
)";

TEST(LongThread, PassesByOnlyTheStretchesInWhichAConditionCannotHold)
{
    BuiltLab lab(countingLab);
    Trace trace(lab.scenario, {threadAt(0, 3)}, cramped);
    for (const auto &[condition, first, last] : {std::tuple{"t == 5", "5", "5"},
                                                 {"t < 5", "0", "4"},
                                                 {"t >= 290 && t <= 295", "290", "295"},
                                                 {"t > 2 * threadIdx.x + 290", "297", "299"},
                                                 {"t == n - 2", "298", "298"},
                                                 {"t == 5 || t == 9", "5", "9"},
                                                 {"t < 3 == 0", "3", "299"},
                                                 {"wrapped == -1", "6", "6"},
                                                 {"sum < 0", "160", "299"},
                                                 {"sum == 39.5f", "1", "1"}}) {
        MoveQuery query{.motion = Motion::Continue, .breakpoints = {{{.line = 9}, condition}}};
        EXPECT_EQ(valueOf(trace.move(query), "t"), first) << condition;
        query.from = UINT64_MAX;
        query.isBackward = true;
        EXPECT_EQ(valueOf(trace.move(query), "t"), last) << condition;
    }
}

TEST(LongThread, IsFollowedFurtherOnDemand)
{
    BuiltLab lab(countingLab);
    TapeLimits limits = cramped;
    limits.stepsAtOnce = 100;
    Trace trace(lab.scenario, {threadAt(0, 3)}, limits);
    EXPECT_EQ(trace.open().stepCount, 100U);
    const Stop further = trace.move({.motion = Motion::Continue});
    EXPECT_EQ(further.step, 199U);
    EXPECT_NE(further.note.find("still running"), std::string::npos);
    EXPECT_EQ(valueOf(trace.openAt({{{.line = 9}, "t == 250"}}), "sum"), "-22.75");

    const Moment write{
        .thread = threadAt(0, 3), .event = Moment::Event::Write, .cell = Cell{"out", 3}, .occurrence = 280};
    EXPECT_EQ(valueOf(Trace(lab.scenario, write, limits).open(), "t"), "280");
}

} // namespace
} // namespace wg::test
