#include "tests/check/Bench.h"
#include "tests/support/Ptx.h"

#include <algorithm>
#include <fstream>
#include <numeric>
#include <regex>
#include <sstream>

// Each file in kernels/ is built twice: with its mistakes, and with `BUG` off, when all of it must be silent.
// `KERNEL(name, blocks, threads)` starts a kernel. A comment `// finds KIND: words` says that a finding of that kind
// has this line, as its own or its other, and has those words. No other finding may appear.

namespace wg::test {
namespace {

constexpr int elements = 1024;

struct Expected {
    int line;
    std::string kind;
    std::string words;
};

struct Specimen {
    std::string name;
    uint32_t blocks;
    uint32_t threads;
    std::vector<Expected> expected;
};

std::vector<Specimen> specimensIn(const std::string &source)
{
    const std::regex start(R"(^KERNEL\((\w+), (\d+), (\d+)\))");
    const std::regex finds(R"(// finds ([a-z-]+)(?:: (.*))?)");
    std::vector<Specimen> specimens;
    std::istringstream lines(source);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (std::smatch match; std::regex_search(line, match, start))
            specimens.push_back({match[1], uint32_t(std::stoi(match[2])), uint32_t(std::stoi(match[3]))});
        else if (std::regex_search(line, match, finds))
            specimens.back().expected.push_back({number, match[1], match[2]});
    }
    return specimens;
}

void checkFile(const std::string &file, bool withMistakes)
{
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/check/kernels/" + file + ".cu").rdbuf();
    const std::string source = text.str();
    const std::string ptx =
        debugPtx("#define KERNEL(name, blocks, threads) extern \"C\" __global__ void name(int *out, const int *in, int "
                 "*zero, int n)\n#line 1\n" +
                     source,
                 {withMistakes ? "-DBUG=1" : "-DBUG=0"});
    std::vector<int> iota(elements);
    std::iota(iota.begin(), iota.end(), 0);
    const std::vector<Specimen> specimens = specimensIn(source);
    ASSERT_FALSE(specimens.empty());
    for (const Specimen &specimen : specimens) {
        CheckBench bench(ptx, {.source = source});
        bench.dynamicSharedBytes = 256;
        bench.launch(specimen.name, {specimen.blocks}, {specimen.threads}, bench.ints("out", elements),
                     bench.ints("in", iota), bench.ints("zero", std::vector<int>(elements)), elements);
        SCOPED_TRACE(specimen.name + " said:\n" + bench.said());
        const std::vector<Finding> findings = bench.checker.findings();
        EXPECT_EQ(bench.checker.checkedFraction(), 1);
        EXPECT_EQ(findings.size(), withMistakes ? specimen.expected.size() : 0);
        for (const Expected &each : withMistakes ? specimen.expected : std::vector<Expected>())
            EXPECT_TRUE(std::ranges::any_of(findings,
                                            [&](const Finding &finding) {
                                                return name(finding.kind) == each.kind &&
                                                       (finding.line == each.line || finding.otherLine == each.line) &&
                                                       finding.message.find(each.words) != std::string::npos;
                                            }))
                << each.line << ": " << each.kind << ": " << each.words;
    }
}

class Mistakes : public testing::TestWithParam<const char *>
{
};

TEST_P(Mistakes, AreNamed)
{
    checkFile(GetParam(), true);
}

TEST_P(Mistakes, TwinsAreSilent)
{
    checkFile(GetParam(), false);
}

INSTANTIATE_TEST_SUITE_P(, Mistakes,
                         testing::Values("bounds", "unset", "races", "fences", "meetings", "libraries", "faults"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace wg::test
