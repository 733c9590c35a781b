#include "core/lab/Helpers.h"
#include "core/lab/Rewrite.h"
#include "core/lab/Steps.h"
#include "tests/lab/Labs.h"

#include <QStringList>
#include <fmt/core.h>

#include <random>

namespace wg::lab {
namespace {

const std::string everyDirective = R"(//@ const n = 400
//@ buffer unsigned int a[n][2] = randint(0, 9, 1)
//@ buffer unsigned int b[n][2]
//@ repeat 2 as t
//@ launch ns::k<A<int>, n><<<dim3(n >> 2, 2), 128, 4 * t>>>(b + t, a, min(n, 3))
//@ swap a, b
//@ end
//@ expect a[r][c] = sum(k, 2, a[r][k])
//@ host f(b, n)
//@ tolerance a rtol=1e-3 atol=0
//@ sweep n = 1, 2 * 4
//@ options --use_fast_math -DX=2
//@ budget bank_conflicts <= n / 8
)";

std::string valueOf(const std::string &expression, const std::string &source = "")
{
    const Plan plan = planOf(source);
    std::string value;
    const std::string error = errorOf([&] { value = buffer::format(evaluate(plan, expression)); });
    return value.empty() ? error : value;
}

TEST(Parser, ReadsEveryDirectiveWithItsPlaces)
{
    const Lab lab = parse(everyDirective);
    std::string written;
    for (const Directive &directive : lab.directives)
        written += "//@ " + toText(directive.body) + "\n";
    EXPECT_EQ(written, everyDirective);
    const Part &block = lab.directives[4].as<LaunchDirective>()->block[0];
    EXPECT_EQ(std::tuple(block.line, block.column, everyDirective.substr(block.offset, 3)), std::tuple(5, 48, "128"));

    const Plan plan = planOf(everyDirective);
    EXPECT_EQ(plan.launches[0].kernel, "ns::k<A<int>, 400>");
    EXPECT_EQ(plan.launches[0].grid, (Dim3{100, 2}));
    EXPECT_EQ(plan.buffers[0].tolerance, (buffer::ToleranceRequest{1e-3, 0}));
    EXPECT_EQ(plan.sweeps[0].values, (std::vector<std::string>{"1", "8"}));
    EXPECT_EQ(plan.options, (std::vector<std::string>{"--use_fast_math", "-DX=2"}));
    EXPECT_EQ(plan.budgets[0].limit, 50);
    EXPECT_EQ(plan.hostCalls[0].arguments[0].buffer, 1);
}

TEST(Parser, AllowsLooseSpellingAndSkipsPlainComments)
{
    const Plan plan =
        planOf("\xef\xbb\xbf\t//@buffer  float a [ 4 ]=file( \"x//y;.npy\" ) ; // why\r\n//@@ Insert "
               "code\r//@{\n//@param x\n//@\n"
               "/*\n//@ bad\n*/ int x; //@ bad\nauto s = R\"(\n//@ bad\n)\";\n//@launch k << <1,2>> > ( a );",
               {.folder = "/lab"});
    EXPECT_EQ(plan.lab->directives.size(), 2);
    EXPECT_EQ(plan.buffers[0].path, "/lab/x//y;.npy");
    EXPECT_EQ(plan.launches[0].line, 12);
}

TEST(Parser, SkipsWhatALiteralConditionLeavesOut)
{
    const std::pair<std::string, const char *> cases[] = {
        {"a #if 0 // old|b #endif|c", "ac"},
        {"#if 0|a #else|b #endif|", "b"},
        {"# if 1|a #elif X|b #else|c #endif|d", "ad"},
        {"#if false|#ifdef X|a #else|b #endif|c #elif 1|d #else|e #endif|", "d"},
        {"#ifdef X|a #elif 0|b #else|c #endif|", "ac"},
        {"#if 0 + X|a #endif|#endif|/*|#if 0|*/|b", "ab"},
    };
    for (const auto &[sketch, live] : cases) {
        std::string source;
        for (const QString &line : QString::fromStdString(sketch).replace(" #", "|#").split('|'))
            source += (line.size() == 1 ? "//@ const " + line + " = 1" : line).toStdString() + "\r\n";
        std::string names;
        for (const Constant &constant : planOf(source).constants)
            names += constant.name;
        EXPECT_EQ(names, live) << source;
    }
}

TEST(Plan, GivesEachMistakeOnePlaceAndOneMessage)
{
    const std::pair<const char *, const char *> cases[] = {
        {"bufer float x[2]", "3:5: `bufer` is not a directive; did you mean `buffer`?"},
        {"const int m = 2", "3:11: a const has no type"},
        {"const m =", "3:14: expected a value after `=`"},
        {"const m = sise + 1\n//@ buffer int x[m]\n//@ launch k<<<m, 1>>>(x)",
         "3:15: `sise` is not defined; did you mean `size`?"},
        {"const m = 1 / (size - 8)", "3:17: division by zero"},
        {"const m = m + 1", "3:15: `m` is used before its definition"},
        {"const size = 2", "3:11: `size` is already defined on line 1"},
        {"buffer flaot x[2]\n//@ expect x[i] = 1",
         "3:12: `flaot` is neither a built-in type nor a plain struct of the source; did you mean `float`?"},
        {"buffer float x[2\n//@ swap x, data", "3:19: this `[` is never closed"},
        {"buffer float *x", "3:18: a buffer is declared as an array"},
        {"buffer float x", "3:19: expected `[` after `x`"},
        {"buffer float x[]", "3:20: this dimension needs a size"},
        {"buffer float x[size - 8]", "3:20: the size of a dimension must be at least 1, but it is 0"},
        {"buffer float x[2.5]", "3:20: the size of a dimension must be a whole number"},
        {"buffer float x[1][1][1][1][1]", "3:32: a buffer has at most four"},
        {"buffer float x[1 << 40][1 << 40]", "3:18: `x` would take"},
        {"buffer float x[2] = zeroes", "3:25: `zeroes` is not a fill; did you mean `zeros`?"},
        {"buffer float x[2] = randn()", "3:25: the form is `randn(SEED)`"},
        {"buffer float x[2] = 2 * rand(1)", "3:29: `rand` is a whole fill"},
        {"buffer int x[2] = rand(1)", "3:23: `rand` gives fractions"},
        {"buffer char x[2] = randint(0, 300, 1)", "3:35: 299 does not fit in `char`"},
        {"buffer int x[2] = {1, 2, 3}", "3:23: the list has 3 numbers, but `x[2]` holds 2"},
        {"buffer int x[2] = x[i]", "3:23: a fill can read only the buffers above it"},
        {"buffer int x[] = file(\"gone.npy\")", "3:22: cannot read \"gone.npy\""},
        {"buffer int x[] = file(“a.npy”)", "3:27: `“` cannot stand in a directive"},
        {"launch k<<1, 2>>(data)", "3:13: expected `<<<`"},
        {"launch k<<<1>>>(data)", "3:16: a launch needs a grid and a block"},
        {"launch k<<<1, 2>>>(data,)", "3:29: expected an argument"},
        {"launch k<<<-1, 2>>>(data)", "3:16: the size of the grid must be at least 0"},
        {"launch k<<<1, 2>>>(dtaa)", "3:24: `dtaa` is not defined; did you mean `data`?"},
        {"launch k<<<data, 2>>>()", "3:16: `data` is a buffer, and a number is needed"},
        {"launch k<<<1, 2>>>((float2 *)&data[0] + 2)", "3:34: after a cast"},
        {"repeat 2", "3:5: this `repeat` has no `end`"},
        {"end", "3:5: this `end` has no `repeat`"},
        {"swap data, x\n//@ buffer float x[4]", "3:16: a swap needs one type and shape"},
        {"expect date[i] = 1", "3:12: there is no buffer named `date`; did you mean `data`?"},
        {"expect data[i][j] = 1", "3:17: `data[8]` takes 1 index, not 2"},
        {"expect data[0] = 1", "3:17: expected a name for the index"},
        {"expect data[i] = sum(data)", "3:22: the form is `sum(k, COUNT, TERM)`"},
        {"buffer int m[2][2] = ones\n//@ expect data[i] = 2 * m[i]", "4:26: here `m` has its declared shape, [2][2]"},
        {"repeat 2 as t\n//@ const m = t\n//@ end", "4:15: `t` counts a repeat"},
        {"tolerance data rtl=1", "3:20: expected `rtol` or `atol`"},
        {"tolerance data atol=-1", "3:25: a tolerance is a finite number"},
        {"budget bank_conflict <= 0", "3:12: `bank_conflict` is not a measure; did you mean `bank_conflicts`?"},
        {"sweep sizes = 1", "3:11: `sizes` is not defined"},
    };
    for (const auto &[directive, message] : cases) {
        const Plan plan =
            resolve(parse(std::string("//@ const size = 8\n//@ buffer float data[size] = ones\n//@ ") + directive));
        ASSERT_EQ(plan.diagnostics.size(), 1) << directive;
        EXPECT_STARTS(describe(plan.diagnostics[0]), message);
    }
}

TEST(Plan, StopsAtAHundredMistakes)
{
    std::string source;
    for (int i = 0; i < 300; ++i)
        source += fmt::format("//@ const c{} = unknown\n", i);
    EXPECT_EQ(resolve(parse(source)).diagnostics.size(), 100);
}

TEST(Expression, FollowsC)
{
    const std::pair<const char *, const char *> cases[] = {
        {"1 + 2 * 3 - -7 / 2 % 2", "8"},
        {"1 << 40 | 0x0F ^ 0b11 & 010", "1099511627791"},
        {"3 > 2 == 1 ? 7 / 2.0 : 1 / 0", "3.5"},
        {"0 && 1 / 0 || !0", "1"},
        {"ceil_div(401, 128) + ceil_div(-1, 2) + max(1, 2.5)", "6.5"},
        {"sizeof(unsigned long long) * sizeof(float3) - 100", "-4"},
        {"(int)2.9 + float(1) / 2 + 1'000", "1002.5"},
        {"0.1f", "0.10000000149011612"},
        {"0xFFFFFFFFFFFFFFFFull", "18446744073709551615"},
        {"65536 * 65536", "4294967296"},
        {"1 << 63", "0:3: the result does not fit in 64 bits"},
        {"1 << 64", "0:3: a shift by 64 is outside 0 to 63"},
        {"2.5 % 2", "0:5: `%` needs integers; cast with `(int)`"},
        {"1 2", "0:3: expected an operator, but found `2`"},
        {"12x", "0:1: `12x` is not a number"}};
    for (const auto &[expression, value] : cases)
        EXPECT_EQ(valueOf(expression), value) << expression;
    EXPECT_NE(valueOf(std::string(100'000, '(') + "1").find("nests at most"), std::string::npos);
    EXPECT_EQ(valueOf("count(m) + extent(m, 1) + sizeof(m)", "//@ buffer short m[2][5]"), "35");
}

TEST(Expression, AgreesWithTheCompilerOnIntegers)
{
    const Plan plan = planOf("");
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const int64_t a = int(random());
        const int64_t b = int(random());
        const int64_t c = short(random() | 1);
        EXPECT_EQ(evaluate(plan, fmt::format("({0} - {1}) / {2} ^ {0} % {2} * 3 >> 1", a, b, c)),
                  buffer::Number(((a - b) / c) ^ ((a % c * 3) >> 1)));
    }
}

const std::string sourceWithConstants = R"(//@ options -DFROM_FLAG=6
#define AREA SIDE * 2 // later
#define SIDE 10 + 2
#define SQUARE(x) ((x) * (x))
#define SCALE 0.5f
#ifndef SIDE
#define PICKED 1
#elif SIDE > 5 && defined(SCALE)
#define PICKED \
    SQUARE(SQUARE(2))
#endif
typedef double real;
static const int rows = 7 / 2.0, cols{rows + \
    1};
namespace course { constexpr auto rows = 100u; constexpr real half_rows = rows / 2; }
enum Mode { A, B = 4, C };
__device__ int f() { const int local = 1; return local; }
int variable = 3;
float Vector::length() const { return x; }
const int afterMember = 7;
auto g() -> int { return 1; }
constexpr int called = f(), afterCall = 8;
)";

TEST(Source, LendsItsNumbersAndTypes)
{
    const std::pair<const char *, const char *> cases[] = {
        {"AREA", "14"},
        {"PICKED", "16"},
        {"FROM_FLAG", "6"},
        {"rows * 10 + cols", "34"},
        {"course::half_rows", "50"},
        {"C + Mode::B", "9"},
        {"sizeof(real)", "8"},
        {"afterMember * afterCall", "56"},
        {"local", "0:1: `local` is not defined"},
        {"variable", "0:1: the source's `variable` is not a numeric #define"}};
    for (const auto &[expression, value] : cases)
        EXPECT_STARTS(valueOf(expression, sourceWithConstants), value);
}

TEST(Source, TakesSettingsAndKeepsItsLines)
{
    const std::string before = "//@ const n = 4 // size\n//@ const SCALE = 0.5\n" + sourceWithConstants;
    const std::string after =
        applySettings(before, {{"n", "1e3"}, {"SCALE", "2"}, {"PICKED", "-3"}, {"cols", "n / 2"}, {"FROM_FLAG", "7"}});
    for (const char *text :
         {"n = 1000 // size", "SCALE = 2.0\n", "SCALE 2.0f\n", "    (-3)\n", "cols{500\n}", "-DFROM_FLAG=7"})
        EXPECT_NE(after.find(text), std::string::npos) << text << after;
    EXPECT_EQ(std::ranges::count(after, '\n'), std::ranges::count(before, '\n'));
    EXPECT_NE(errorOf([&] { applySettings(before, {{"N", "1"}}); }).find("did you mean `n`?"), std::string::npos);
    EXPECT_NE(errorOf([&] { applySettings(before, {{"rows", "1.5"}}); }).find("`int`, cannot hold"), std::string::npos);
    EXPECT_NE(errorOf([&] {
                  applySettings(before, {{"n", "1; evil()"}});
              }).find("expected an operator"),
              std::string::npos);
}

TEST(Plan, WaitsForTheCompilersLayouts)
{
    const std::string source = "//@ buffer P p[4] = ones\n//@ launch k<<<1, 4, 4 * sizeof(Q)>>>(p)\nstruct P { int x; "
                               "};\ntypedef struct { int y; } Q;";
    const Plan first = planOf(source);
    EXPECT_EQ(first.sourceTypes, (std::vector<std::string>{"P", "Q"}));
    EXPECT_FALSE(first.launches.at(0).isSettled);
    const buffer::ElementType type{"P", 4, {{"x", buffer::Scalar::I32, 0}}, true};
    EXPECT_EQ(planOf(source, {.types = {{{"P", type}, {"Q", type}}}}).launches.at(0).sharedBytes, 16);
}

TEST(Steps, WalksNestedRepeatsLazily)
{
    const Plan plan = planOf("//@ buffer int a[9]\n//@ buffer int b[9]\n//@ repeat 3 as i\n//@ repeat i as j\n//@ "
                             "launch k<<<6 / i, 1>>>(a + j)\n//@ end\n//@ swap a, b\n//@ end");
    std::string walked;
    for (Steps steps(plan); const std::optional<Step> step = steps.next();) {
        const auto *launch = std::get_if<Launch>(&*step);
        walked +=
            launch ? std::to_string(launch->grid.x) + "+" + std::to_string(launch->arguments[0].offset) + " " : "swap ";
    }
    EXPECT_EQ(walked, "swap 6+0 swap 3+0 3+1 swap ");
    EXPECT_EQ(countLaunches(plan), 3);

    const Plan endless = planOf("//@ repeat 1e12 as t\n//@ launch k<<<1 - t, 1>>>()\n//@ end");
    EXPECT_EQ(countLaunches(endless), 1'000'000'000'000);
    Steps steps(endless);
    EXPECT_TRUE(steps.next() && steps.next());
    EXPECT_STARTS(errorOf([&] { steps.next(); }), "2:16: the size of the grid");
}

TEST(Rewrite, TouchesOnlyWhatChanges)
{
    const Lab lab = parse("//@ const n=4\r\n  //@launch k<<< 1 ,128>>>( a ); // keep\r\ncode\r\n");
    LaunchDirective launch = *lab.directives[1].as<LaunchDirective>();
    launch.block[0].text = "168";
    EXPECT_EQ(changeDirective(lab, 1, launch), (TextEdit{36, 1, "6"}));
    launch.block.push_back({"2\n"});
    EXPECT_EQ(applyEdit(lab.source, changeDirective(lab, 1, launch)),
              "//@ const n=4\r\n  //@launch k<<<1, dim3(168, 2 )>>>(a); // keep\r\ncode\r\n");
    EXPECT_EQ(applyEdit(lab.source, removeDirective(lab, 1)), "//@ const n=4\r\ncode\r\n");
    const BufferDirective buffer{{"int"}, {"a"}, {{"n"}}};
    EXPECT_EQ(applyEdit(lab.source, addDirectives(lab, {ExpectDirective{{"a"}, {{"i"}}, {"i"}}, buffer})),
              "//@ const n=4\r\n//@ buffer int a[n]\r\n  //@launch k<<< 1 ,128>>>( a ); // keep\r\n//@ expect a[i] = "
              "i\r\ncode\r\n");
    EXPECT_EQ(applyEdit("code", addDirectives(parse("code"), {buffer})), "//@ buffer int a[n]\n\ncode");
}

TEST(Plan, ADamagedLabRunsOrHasPlacedErrors)
{
    const std::vector<std::string> pieces = {"(",   ")",   "[",  "]",  "{",  "}",    ",", "=",       "*",    "&",
                                             "<<<", ">>>", "\"", "'",  "\n", "//@ ", "#", "sizeof(", "sum(", "n",
                                             "a",   "0",   "-",  "::", ";",  "\\",   " ", "enum "};
    std::mt19937 random(1);
    int clean = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string source = everyDirective + sourceWithConstants;
        for (int edits = 1 + round % 5; edits > 0; --edits)
            source.replace(random() % source.size(), random() % 4, pieces[random() % pieces.size()]);
        const Plan plan = resolve(parse(source));
        for (const Diagnostic &diagnostic : plan.diagnostics)
            ASSERT_TRUE(diagnostic.line > 0 && diagnostic.column > 0) << describe(diagnostic) << source;
        if (hasErrors(plan.diagnostics))
            continue;
        ++clean;
        EXPECT_LE(makeHelpers(plan).kernels.size(), 3);
        errorOf([&] { Steps(plan).next(); });
    }
    EXPECT_GT(clean, 100);
}

} // namespace
} // namespace wg::lab
