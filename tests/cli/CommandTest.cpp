#include "tests/cli/Cli.h"

using namespace wg::test;

TEST_F(Cli, APassingRunHasEveryFieldOfAReport)
{
    const Outcome outcome = runLab(multiply());
    ASSERT_EQ(outcome.exitCode, 0) << outcome;
    EXPECT_EQ(outcome["status"], "pass");
    EXPECT_TRUE(outcome["device"].toString().contains("CPU"));
    EXPECT_EQ(outcome["diagnostics"], QJsonArray());
    EXPECT_EQ(outcome["findings"], QJsonArray());
    EXPECT_EQ(outcome["diffs"][0]["buffer"], "product");
    EXPECT_EQ(outcome["diffs"][0]["mismatches"], 0);
    EXPECT_TRUE(outcome["diffs"][0]["first_index"].isNull());
    EXPECT_EQ(outcome["checked_fraction"], 1);
    EXPECT_EQ(outcome["stdout"], "");
    for (const char *key : {"compile", "upload", "kernel", "download"})
        EXPECT_TRUE(outcome["timings_ms"][key].isDouble()) << key;
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Cli, AMismatchIsCountedAndDescribed)
{
    const Outcome outcome = runLab(multiply("if (at < 384) product[at] = a[at] * b[at];"), {"--no-checks"});
    EXPECT_EQ(outcome.exitCode, 1);
    EXPECT_EQ(outcome["status"], "wrong");
    EXPECT_EQ(outcome["diffs"][0]["mismatches"], 16);
    EXPECT_EQ(outcome["diffs"][0]["first_index"], 384);
    EXPECT_EQ(outcome["diffs"][0]["pattern"], "never-written");
    EXPECT_EQ(outcome["checked_fraction"], 0);
    EXPECT_TRUE(call({"run", "lab.cu", "--device=cpu"}).out.contains("first at product[384]"));
}

TEST_F(Cli, AnErrorIsShownLikeACompilers)
{
    const Outcome outcome = runLab(multiply("product[i] = 0;"));
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome["status"], "error");
    EXPECT_EQ(outcome.diagnostic()["file"], "lab.cu");
    EXPECT_EQ(outcome.diagnostic()["line"], 11);
    EXPECT_EQ(outcome.diagnostic()["column"], 13);
    const QString text = call({"compile", "lab.cu"}).err;
    EXPECT_TRUE(text.startsWith("lab.cu:11:13: error: ")) << text.toStdString();
    EXPECT_TRUE(text.contains("   11 |     product[i] = 0;\n      |             ^\n")) << text.toStdString();
}

TEST_F(Cli, AFindingIsShownWithItsSourceLine)
{
    write("lab.cu", multiply("product[at] = 0;"));
    const Outcome outcome = call({"run", "lab.cu", "--device", "cpu"});
    EXPECT_EQ(outcome.exitCode, 1);
    EXPECT_TRUE(outcome.out.startsWith("lab.cu:11: error: ")) << outcome;
    EXPECT_EQ(outcome.out.count("[out-of-bounds]\n   11 |     product[at] = 0;\n"), 1) << outcome;
}

TEST_F(Cli, OutputThatNobodyReadsIsNoErrorButAFullDiskIs)
{
    SKIP_WITHOUT_POSIX_SHELL();
    write("lab.cu", multiply("for (int i = 0; at == 0 && i < 20000; ++i)\nproduct[0] = i;"));
    const Outcome cut = call({"trace", "lab.cu"}, {"sh", "-c", R"(("$@"; echo status $? >&2) | head -1)", "sh"});
    EXPECT_EQ(cut.err, "status 0\n");
    const Outcome full = call({"devices", "--json"}, {"sh", "-c", R"("$@" > /dev/full)", "sh"});
    EXPECT_EQ(full.exitCode, 2);
    EXPECT_TRUE(full.err.contains("could not be written")) << full;
}

TEST_F(Cli, SetAndDumpRepeat)
{
    const Outcome outcome = runLab(
        multiply(), {"--set", "n=100000", "--set", "THREADS=32", "--dump", "a=a.npy", "--dump", "product=p=q.npy"});
    ASSERT_EQ(outcome.exitCode, 0) << outcome;
    EXPECT_EQ(QFile(m_folder.filePath("a.npy")).size(), 400'000 + 128);
    EXPECT_EQ(QFile(m_folder.filePath("p=q.npy")).size(), 400'000 + 128);
}

TEST_F(Cli, WrongUsageStillGivesOneObject)
{
    const std::pair<QStringList, const char *> mistakes[] = {{{"--bogus"}, "--bogus"},
                                                             {{"--set", "n"}, "NAME=VALUE"},
                                                             {{"--set", "nobody=1"}, "nobody"},
                                                             {{"--timeout", "0"}, "--timeout"},
                                                             {{"--dump", "x=x.npy"}, "called x"},
                                                             {{"--dump", "a=lab.cu"}, "name of a source"},
                                                             {{"--dump", "a=nowhere/a.npy"}, "cannot write"},
                                                             {{"--no-checks", "--check-all"}, "--check-all"}};
    for (const auto &[options, words] : mistakes) {
        const Outcome outcome = runLab(multiply(), options);
        EXPECT_EQ(outcome.exitCode, 2) << outcome;
        EXPECT_EQ(outcome["status"], "error");
        EXPECT_TRUE(says(outcome.diagnostic(), words));
    }
    EXPECT_TRUE(says(runLab(multiply(), {}, "tpu").diagnostic(), "tpu"));
    EXPECT_TRUE(says(call({"run", "missing.cu", "--json"}).diagnostic(), "missing.cu"));
    EXPECT_EQ(call({}).exitCode, 2);
    EXPECT_EQ(call({"--help"}).exitCode, 0);
}

TEST_F(Cli, ALaunchPastALimitNamesTheLimit)
{
    const Outcome outcome = runLab(multiply(), {"--set", "THREADS=2048"});
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome.diagnostic()["line"], 5);
    EXPECT_TRUE(says(outcome.diagnostic(), "1024"));
}

TEST_F(Cli, CompileListsKernelsWithTheirResources)
{
    write("lab.cu",
          "__global__ void k(int *p) { __shared__ int s[64]; s[threadIdx.x] = 1; __syncthreads(); *p = s[1]; }");
    const Outcome outcome = call({"compile", "lab.cu", "--json", "--device", "cpu"});
    ASSERT_EQ(outcome.exitCode, 0) << outcome;
    EXPECT_EQ(outcome["kernels"][0]["name"], "k");
    EXPECT_EQ(outcome["kernels"][0]["shared_bytes"], 256);
    EXPECT_GT(outcome["kernels"][0]["registers"].toInt(), 0);
    EXPECT_EQ(outcome["kernels"][0]["occupancy"][0]["fraction"], 0.5);
}

TEST_F(Cli, ABareKernelRunsAndSaysWhatWasAssumed)
{
    const Outcome outcome = runLab("__global__ void twice(float *out, const float *in, int n) {\n"
                                   "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = 2 * in[i]; }");
    ASSERT_EQ(outcome["status"], "ran") << outcome;
    EXPECT_TRUE(says(outcome.diagnostic(), "assumed"));
    EXPECT_EQ(outcome["launches"], 1);
    EXPECT_TRUE(says(runLab("").diagnostic(), "nothing to run"));
}

TEST_F(Cli, ASweepGivesARowForEachCombination)
{
    write("lab.cu", multiply() + "//@ sweep n = 10, 1000\n//@ sweep THREADS = 32, 64, 128\n");
    const Outcome outcome = call({"sweep", "lab.cu", "--json", "--device", "cpu"});
    ASSERT_EQ(outcome["status"], "pass") << outcome;
    ASSERT_EQ(outcome["points"].toArray().size(), 6);
    EXPECT_EQ(outcome["points"][4]["values"], (QJsonObject{{"n", 1000}, {"THREADS", 64}}));
    write("lab.cu", multiply());
    EXPECT_EQ(call({"sweep", "lab.cu"}).exitCode, 2);
}

TEST_F(Cli, DevicesAndBandwidthWorkWithoutAGpu)
{
    const QJsonValue cpu = call({"devices", "--json"})["devices"].toArray().last();
    EXPECT_EQ(cpu["id"], "cpu");
    EXPECT_EQ(cpu["compute_capability"], "8.0");
    EXPECT_GT(call({"bandwidth", "--json", "--device", "cpu"})["bandwidth"][0]["gigabytes_per_second"].toDouble(), 0);
}

TEST_F(Cli, NoNvrtcIsOneSentence)
{
    m_environment.insert("WARPGLASS_NVRTC", m_folder.path());
    const Outcome outcome = runLab(multiply());
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome["diagnostics"].toArray().size(), 1);
    EXPECT_TRUE(says(outcome.diagnostic(), "NVRTC"));
    const Outcome doctor = call({"doctor", "--json"});
    EXPECT_EQ(doctor.exitCode, 1);
    EXPECT_EQ(doctor["items"][0]["severity"], "error");
}
