#include "core/exchange/Import.h"
#include "core/lab/Plan.h"

#include <gtest/gtest.h>

#include <random>

namespace wg::exchange {
namespace {

const std::string multiplyScript = R"py(import pycuda.driver as drv
from pycuda.compiler import SourceModule
# mod = SourceModule("not this")
def main():
    mod = SourceModule("""
    __global__ void unused(int *x) {}
    __global__ void multiply(float *dest, const float *a, float b[])
    {
        printf("%d\\n", threadIdx.x);
    }
    """, options=["--use_fast_math"])
    f = mod.get_function('multiply')
    f(drv.Out(dest), drv.In(a), drv.In(b),
      block=(400, 1, 1), grid=(1, 1))
)py";

void expectLab(const std::string &script, std::initializer_list<const char *> pieces)
{
    const std::string source = importScript(script);
    EXPECT_TRUE(lab::resolve(lab::parse(source)).diagnostics.empty()) << source;
    for (const char *piece : pieces)
        EXPECT_NE(source.find(piece), std::string::npos) << piece << " is not in\n" << source;
}

TEST(Import, TakesTheKernelAndItsLiteralSizes)
{
    expectLab(multiplyScript, {"//@ options --use_fast_math\n", "const n = 400\n", "float dest[n] = zeros",
                               "launch multiply<<<1, 400>>>(dest, a, b)", "\n    printf(\"%d\\n\", "});
    expectLab("n = 1000\r\nadd = cp.RawKernel(r'''extern \"C\" __global__ void add(double *y, int n) { y[blockIdx.x] = "
              "'\\n'; }''', 'add')\r\nadd(((n + 127) // 128,), (128,), (y, n))",
              {"launch add<<<8, 128>>>(y, n)", "'\\n'"});
    expectLab("m = SourceModule('__global__ void twice(float *a) { threadIdx.y; }')\nf = m.get_function('twice')\nf(a, "
              "block=(5, 5, 1))",
              {"n = 5\n", "a[n][n]", "<<<dim3(1, 1), dim3(5, 5)>>>"});
    expectLab("f = SourceModule('__global__ void k(int *a) { blockIdx.x; }', keep=True).get_function('k')\nf(a, "
              "block=(96, 1, 1), "
              "grid=(size(), 1))",
              {"<<<ceil_div(n, 96), 96>>>"});
    expectLab("m = SourceModule('__global__ void k(int *a) {}')\nm.get_function('k')(a, block=(64, 1, 1), grid=(4, 1))",
              {"<<<4, 64>>>"});
}

TEST(Import, FillsInTemplates)
{
    const std::string kernel = "__global__ void k(int *a) ";
    expectLab("SIZE = 4\ncode = '" + kernel +
                  "{ a[0] = %(N)s %% 3; }'\ncode = code % {'N': SIZE * 2}\ncompiler.SourceModule(code)",
              {"{ a[0] = 8 % 3; }"});
    expectLab("SourceModule('" + kernel + "{ a[%d] = %s; }' % (1, 2.5))", {"{ a[1] = 2.5; }"});
    expectLab("T = 'float'\nSourceModule(f'" + kernel + "{{ {T} x; }}')", {"{ float x; }"});
    expectLab("t = string.Template('" + kernel + "{ a[$i] = ${j}; }')\nSourceModule(t.substitute(i=1, j=2))",
              {"{ a[1] = 2; }"});
    expectLab("head = '#define N {n}\\n'.format(n=3)\nSourceModule(head + '" + kernel + "' '{}')",
              {"#define N 3\n__global__"});
}

TEST(Import, FollowsHowAScriptBuildsItsTextAndSizes)
{
    const std::string kernel = "src: str = '__global__ void k(T *a) { a[blockIdx.x] = V; }'\n";
    expectLab(
        "from pycuda.compiler import SourceModule as SM\n" + kernel +
            "w, h = 2**3, 1_0\nw *= 1 + 1\nh //= 3\nm = SM(src.replace('T', 'int').replace('V', str(w)).strip())\n"
            "m.get_function('k')(a, block=(w, 1, 1), grid=(h, 1))",
        {"(int *a) { a[blockIdx.x] = 16; }", "<<<3, 16>>>"});
    expectLab("s = '#define N %d\\n' % 4 + '#define X %.1ff\\n' % (2,) + '//a\\n'\ns += '//b'\nSourceModule(s)",
              {"#define N 4\n#define X 2.0f\n//a\n//b"});
    expectLab("B = 8\nSourceModule(f'// {B * 2} {B:d}' + ' {1} {0:.2f}'.format(0.5, B))", {"// 16 8 8 0.50"});
    expectLab("SourceModule('// %d %s %s %s' % (9 / 2, math.ceil(9 / 2), np.ceil(9 / 2), .5))", {"// 4 5 5.0 0.5"});
    EXPECT_THROW(importScript("s = ''\nfor i in range(3):\n    s += 'x'\nSourceModule(s)"), Error);
}

TEST(Import, SaysWhatOnlyRunningCouldTell)
{
    for (const char *script : {"print(1)", "\nSourceModule(open('k.cu').read())",
                               "\nSourceModule('%(N)s' % {'N': size()})", "\nSourceModule('''never closed"}) {
        try {
            ADD_FAILURE() << importScript(script);
        } catch (const Error &error) {
            EXPECT_EQ(error.diagnostic().line, script[0] == '\n' ? 2 : 0) << error.what();
        }
    }
}

TEST(Import, ADamagedScriptIsReadOrRefused)
{
    std::mt19937 random(1);
    int read = 0;
    for (int round = 0; round < 600; ++round) {
        std::string script = multiplyScript;
        for (int edits = 1 + round % 4; edits > 0; --edits)
            script.replace(random() % script.size(), random() % 9, 1, "()[]{}'\"=%,.\\\n#f"[random() % 16]);
        try {
            read += !importScript(script).empty();
        } catch (const Error &error) {
            ASSERT_STRNE(error.what(), "");
        }
    }
    EXPECT_GT(read, 100);
}

} // namespace
} // namespace wg::exchange
