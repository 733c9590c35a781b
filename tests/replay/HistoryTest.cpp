#include "core/replay/Words.h"
#include "tests/replay/Replayed.h"

#include <gtest/gtest.h>

namespace wg::test {
namespace {

using namespace replay;
using Texts = std::vector<std::string>;

Texts summariesOf(const std::vector<CellSet> &sets)
{
    Texts texts;
    for (const CellSet &set : sets)
        texts.push_back((set.isWritten ? "writes " : "") + set.summary);
    return texts;
}

Texts valuesOf(const History &history)
{
    Texts texts;
    for (const Write &write : history.writes)
        texts.push_back(describeElement(history.type, write.bytes));
    return texts;
}

Sources sourcesOfLast(Replayed &lab, const History &history)
{
    return lab.ask<Sources>(SourcesQuery{momentOf(history, history.writes.back())});
}

const char *const naiveProduct = R"(//@ const n = 24
//@ buffer float A[n][n] = iota
//@ buffer float B[n][n] = ones
//@ buffer float C[n][n]
//@ launch product<<<dim3(3, 2), dim3(8, 8)>>>(C, A, B, n)
__global__ void product(float *C, const float *A, const float *B, int n)
{
    int column = blockIdx.x * 8 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += A[row * n + k] * B[k * n + column];
    C[row * n + column] = sum;
}
)";

TEST(History, NamesTheWriterAndLightsARowAndAColumn)
{
    Replayed lab(naiveProduct);
    const History history = lab.why("C[3][n - 11]");
    ASSERT_EQ(history.writes.size(), 1U);
    EXPECT_EQ(history.writes[0].thread, (Thread{0, {{1, 0, 0}, {5, 3, 0}}}));
    EXPECT_EQ(history.writes[0].place, Place{.line = 12});
    EXPECT_EQ(valuesOf(history), Texts{"2004"});
    const Sources sources = sourcesOfLast(lab, history);
    EXPECT_EQ(summariesOf(sources.cells), (Texts{"row 3 of A (24 cells)", "column 13 of B (24 cells)"}));
    EXPECT_EQ(sources.reads.at(2).label + " = " + sources.reads.at(2).value, "A[3][1] = 73");
    EXPECT_TRUE(lab.why("C[20][0]").writes.empty());
    EXPECT_EQ(lab.why("C[85]").label, "C[3][13]");
}

TEST(History, RefusesWhatIsNoElement)
{
    Replayed lab(naiveProduct);
    for (const auto &[text, cause] : {std::pair{"C[24][0]", "outside the buffer"},
                                      {"C[-1]", "outside"},
                                      {"C[1][2][3]", "3 indices"},
                                      {"D[0]", "It has A, B, C"},
                                      {"C", "does not name"},
                                      {"C[", "does not name"},
                                      {"C[1,]", "does not name"},
                                      {"C[m]", "`m`"},
                                      {"C[0].x", "no number called x"},
                                      {"[0]", "does not name"}})
        EXPECT_NE(lab.failureOf(HistoryQuery{.expression = text}).find(cause), std::string::npos) << text;
}

TEST(History, ShowsAllThatAThreadAWarpOrABlockTouches)
{
    Replayed lab(naiveProduct);
    const auto touched = [&](FootprintQuery::Extent extent) {
        return summariesOf(lab.ask<Footprint>(FootprintQuery{{0, {{1, 1, 0}, {2, 5, 0}}}, extent}).cells);
    };
    EXPECT_EQ(touched(FootprintQuery::Extent::Thread).back(), "writes C[13][10]");
    EXPECT_EQ(touched(FootprintQuery::Extent::Warp),
              (Texts{"rows 12 to 15 of A (96 cells)", "columns 8 to 15 of B (192 cells)",
                     "writes rows 12 to 15, columns 8 to 15 of C (32 cells)"}));
    EXPECT_EQ(touched(FootprintQuery::Extent::Block).front(), "rows 8 to 15 of A (192 cells)");
}

TEST(History, FollowsContentsThroughSwapsAndListsAtomicsInOrder)
{
    Replayed lab(R"(//@ buffer int a[4] = iota
//@ buffer int b[4]
//@ buffer int total[1] = zeros
//@ repeat 3
//@ launch next<<<2, 2>>>(b, a, total)
//@ swap a, b
//@ end
__global__ void next(int *to, const int *from, int *total)
{
    int i = blockIdx.x * 2 + threadIdx.x;
    to[i] = from[i] + 10;
    atomicAdd(total, i);
}
)");
    const History swapped = lab.why("a[1]");
    EXPECT_EQ(valuesOf(swapped), (Texts{"11", "31"}));
    EXPECT_EQ(swapped.writes.back().thread.launch, 2);
    const Touch read = sourcesOfLast(lab, swapped).reads.at(0);
    EXPECT_EQ(read.label, "a[1]");
    EXPECT_EQ(read.cell.array, "b");
    EXPECT_EQ(summariesOf(sourcesOfLast(lab, swapped).cells), Texts{"a[1], in b after the last swap"});

    const History sums = lab.why("total[0]");
    EXPECT_EQ(valuesOf(sums), (Texts{"0", "1", "3", "6", "6", "7", "9", "12", "12", "13", "15", "18"}));
    EXPECT_EQ(sums.writes[6].place.line, 12);
    const Stop stop = lab.open(momentOf(sums, sums.writes[6]));
    EXPECT_EQ(stop.touches.at(0).value, "9") << "earlier blocks and launches must have run";

    const auto latest = lab.ask<History>(HistoryQuery{.cell = {"total"}, .limit = 2});
    EXPECT_EQ(valuesOf(latest), (Texts{"15", "18"}));
    EXPECT_EQ(latest.writeCount, 12U);
}

TEST(History, GoesOnFromASharedCellToTheThreadThatFilledIt)
{
    Replayed lab(R"(//@ buffer int in[128] = iota
//@ buffer int out[128]
//@ launch flip<<<1, 64>>>(out, in)
__global__ void flip(int *out, const int *in)
{
    __shared__ int tile[64];
    for (int base = 0; base < 128; base += 64) {
        tile[threadIdx.x] = in[base + threadIdx.x];
        __syncthreads();
        out[base + threadIdx.x] = tile[63 - threadIdx.x];
        __syncthreads();
    }
}
)");
    for (const uint64_t round : {0, 1}) {
        const History result = lab.why(round ? "out[67]" : "out[3]");
        const Sources sources = sourcesOfLast(lab, result);
        ASSERT_EQ(sources.reads.size(), 1U);
        const Touch &read = sources.reads[0];
        const auto filled = lab.ask<History>(HistoryQuery{
            .cell = read.cell,
            .reading = Moment{result.writes[0].thread, Moment::Event::Read, 0, read.cell, read.occurrence}});
        EXPECT_EQ(valuesOf(filled), (Texts{"60", "124"}));
        ASSERT_EQ(filled.writesBeforeReading, round + 1);
        EXPECT_EQ(filled.writes[round].thread, threadAt(0, 60));
        EXPECT_EQ(summariesOf(lab.ask<Sources>(SourcesQuery{momentOf(filled, filled.writes[round])}).cells),
                  Texts{round ? "in[124]" : "in[60]"});
    }
}

TEST(History, CountsTheReadsThatSteeredButNotThoseOfEarlierResults)
{
    Replayed lab(R"(//@ buffer int in[16] = iota
//@ buffer int2 out[4]
//@ launch largest<<<1, 2>>>(out, in)
__global__ void largest(int2 *out, const int *in)
{
    for (int i = threadIdx.x; i < 4; i += 2) {
        int at = 0;
        for (int k = 1; k < 4; ++k)
            if (in[4 * i + k] > in[4 * i + at])
                at = k;
        out[i].y = at;
    }
}
)");
    const History history = lab.why("out[3]");
    EXPECT_EQ(valuesOf(history), Texts{"{unset, 3}"});
    EXPECT_EQ(summariesOf(sourcesOfLast(lab, history).cells), Texts{"in[12] to in[15] (4 cells)"});
    EXPECT_TRUE(lab.why("out[3].x").writes.empty());
}

TEST(History, ListsTheAssignmentOfAWholeElementAsOneWrite)
{
    Replayed lab(R"(//@ buffer int in[8] = iota
//@ buffer int2 out[4]
//@ launch pair<<<1, 4>>>(out, in)
__global__ void pair(int2 *out, const int *in)
{
    for (int k = 1; k <= 2; ++k)
        out[threadIdx.x] = make_int2(k * in[threadIdx.x], k * in[threadIdx.x + 4]);
}
)");
    const History history = lab.why("out[1]");
    EXPECT_EQ(valuesOf(history), (Texts{"{1, 5}", "{2, 10}"}));
    EXPECT_EQ(summariesOf(sourcesOfLast(lab, history).cells), Texts{"in[1] and in[5]"});
}

TEST(History, FindsEveryWriterOfALaunchThatRunsOnAllCores)
{
    Replayed lab(R"(//@ buffer int out[65536]
//@ launch wrap<<<1024, 256>>>(out)
__global__ void wrap(int *out)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    out[i % 65536] = i;
}
)");
    EXPECT_EQ(valuesOf(lab.why("out[300]")), (Texts{"300", "65836", "131372", "196908"}));
}

TEST(History, SkipsOnlyTheLoopsThatCannotMoveAWrite)
{
    // Each body sums 3 i into `sum`, and thread 30000 is then the only writer of its element.
    for (const auto &[body, cell] : {
             std::pair{"for (int k = 0; k < n; ++k) sum += i; out[i] = sum;", "out[30000]"},
             {"for (int k = 0; k < n; ++k) sum += i; out[sum] = sum;", "out[90000]"},
             {"for (int k = 0; k < n; ++k) sum += i; if (sum == 90000) out[5] = sum;", "out[5]"},
             {"for (int k = 0; k < n; ++k) { sum += i; if (k == 2) out[i] = sum; }", "out[30000]"},
             {"int v[1] = {}; for (int k = 0; k < n; ++k) v[0] += i; out[v[0]] = v[0];", "out[90000]"},
             {"for (int k = 0; k < n; ++k) add(sum, i); out[sum] = sum;", "out[90000]"},
             {"for (int k = 0; k < n; ++k) sum += i; put(out, sum);", "out[90000]"},
             {"for (int k = 0; k < n; ++k) sum += i; out[min(sum, 1 << 20)] = sum;", "out[90000]"},
             {"__shared__ int s[256]; s[threadIdx.x] = 0; for (int k = 0; k < n; ++k) s[threadIdx.x] += i; "
              "out[s[threadIdx.x]] = 3 * i;",
              "out[90000]"},
         }) {
        Replayed lab(std::string(R"(//@ buffer int out[3 << 17]
//@ launch k<<<512, 256>>>(out, 3)
__device__ void add(int &sum, int more) { sum += more; }
__device__ void put(int *out, int at) { out[at] = at; }
__global__ void k(int *out, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x, sum = 0;
)") + body + "\n}\n");
        EXPECT_EQ(valuesOf(lab.why(cell)), Texts{"90000"}) << body;
    }
}

TEST(History, IsTheSameInHotLoopsAsWhenTheyAreStepped)
{
    // Every row of threads adds to the same cells, so rows that ran one after another would leave four times as much.
    Replayed lab(R"(//@ buffer int out[32] = zeros
//@ buffer int last[1]
//@ launch race<<<8, dim3(32, 4)>>>(out)
//@ launch copy<<<1, 1>>>(last, out)
__global__ void race(int *out)
{
    for (int k = 0; k < 50; ++k)
        out[threadIdx.x] += 1;
}
__global__ void copy(int *last, const int *out) { last[0] = out[7]; }
)");
    const History history = lab.why("out[7]");
    EXPECT_EQ(history.writeCount, 8U * 4 * 50);
    EXPECT_EQ(valuesOf(history).back(), "400");
    EXPECT_EQ(valuesOf(lab.why("last[0]")), Texts{"400"});
    EXPECT_EQ(lab.open(momentOf(history, history.writes.back())).touches.at(1).value, "400");
}

TEST(History, FindsAWriteThatAHotLoopMakesLate)
{
    Replayed lab(R"(//@ buffer int out[64 * 200] = iota
//@ launch twice<<<1, 64>>>(out)
__global__ void twice(int *out)
{
    for (int k = 0; k < 200; ++k)
        out[k * 64 + threadIdx.x] = k;
}
)");
    const History history = lab.why("out[150 * 64 + 63]");
    ASSERT_EQ(valuesOf(history), Texts{"150"});
    EXPECT_EQ(history.writes[0].thread, threadAt(0, 63));
}

TEST(History, AnswersAboutAnyLaunchInAnyOrder)
{
    Replayed lab(R"(//@ buffer int a[4] = iota
//@ buffer int b[4]
//@ repeat 4
//@ launch next<<<1, 4>>>(b, a)
//@ swap a, b
//@ end
__global__ void next(int *to, const int *from)
{
    to[threadIdx.x] = from[threadIdx.x] + 10;
}
)");
    for (const int launch : {2, 2, 3, 1, 3, 0, 2})
        EXPECT_EQ(lab.open({threadAt(0, 1, launch)}).touches.at(0).value, std::to_string(10 * launch + 1));
    EXPECT_EQ(valuesOf(lab.why("a[1]")), (Texts{"21", "41"}));
    EXPECT_EQ(lab.ask<Stop>(SearchQuery{{{{.line = 9}, "threadIdx.x == 2"}}, 3}).thread, threadAt(0, 2, 3));
    EXPECT_EQ(lab.ask<Profile>(ProfileQuery{1}).total.globalRequests, 2U);
    EXPECT_EQ(lab.ask<Profile>(ProfileQuery{}).total.globalRequests, 8U);
}

TEST(History, NamesAStringByItsTextAndLeavesOutTheCompilersTables)
{
    Replayed lab(R"(//@ buffer float out[4]
//@ launch spell<<<1, 4>>>(out)
__global__ void spell(float *out)
{
    const char *word = "warp\n";
    const int weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};
    out[threadIdx.x] = word[threadIdx.x] * weights[threadIdx.x] + sinf(1e20f * threadIdx.x);
}
)");
    const History history = lab.why("out[1]");
    EXPECT_EQ(summariesOf(sourcesOfLast(lab, history).cells), Texts{R"("warp\n"[1])"});
    EXPECT_EQ(valueOf(lab.open(momentOf(history, history.writes[0])), "word"), R"("warp\n")");
}

TEST(History, TellsRoundingFromAnotherCourse)
{
    const auto bytesOf = [](float value) { return std::string(reinterpret_cast<const char *>(&value), sizeof value); };
    const History history{.type = buffer::scalarType(buffer::Scalar::F32), .finalBytes = bytesOf(1)};
    EXPECT_EQ(describeDifference(history, bytesOf(1), "H100"), "");
    EXPECT_NE(describeDifference(history, bytesOf(1.000001F), "H100").find("last digits"), std::string::npos);
    EXPECT_NE(describeDifference(history, bytesOf(2), "H100").find("one possible history"), std::string::npos);
}

} // namespace
} // namespace wg::test
