// bench_opencl LAB.cu RESULT.npy [NAME=VALUE...]
//
// Runs the launch of a lab with the OpenCL kernel in LAB.cl, on the first OpenCL platform, and prints its times as
// JSON. RESULT.npy is what Warpglass left in the launch's first argument, to show that both did the same work.

#include "core/buffer/DataFile.h"
#include "core/lab/Plan.h"

#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace {

using namespace wg;

constexpr int timedRuns = 5;

void require(cl_int status, std::string_view what)
{
    if (status != CL_SUCCESS)
        throw std::runtime_error(fmt::format("{} failed with {}", what, status));
}

std::string contentsOf(const std::filesystem::path &path)
{
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

template <class Work>
double millisecondsOf(Work &&work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Its OpenCL objects last until the process ends.
class Twin
{
public:
    explicit Twin(const lab::Plan &plan) : m_plan(plan), m_launch(plan.launches.at(0))
    {
        cl_platform_id platform = nullptr;
        require(clGetPlatformIDs(1, &platform, nullptr), "Finding a platform");
        require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &m_device, nullptr), "Finding a device");
        m_context = clCreateContext(nullptr, 1, &m_device, nullptr, nullptr, nullptr);
        m_queue = clCreateCommandQueue(m_context, m_device, 0, nullptr);
        for (const lab::Buffer &each : plan.buffers) {
            buffer::fill(each.layout, m_contents.emplace_back(each.layout.bytes()).data(), each.fill);
            m_buffers.push_back(clCreateBuffer(m_context, CL_MEM_READ_WRITE, each.layout.bytes(), nullptr, nullptr));
        }
    }

    void compile(const std::string &source)
    {
        std::string options;
        for (const lab::Constant &constant : m_plan.constants)
            if (constant.isInSource)
                options += fmt::format(" -D{}={}", constant.name, buffer::format(constant.value));
        const char *text = source.c_str();
        cl_program program = clCreateProgramWithSource(m_context, 1, &text, nullptr, nullptr);
        require(clBuildProgram(program, 1, &m_device, options.c_str(), nullptr, nullptr), "Compiling");
        m_kernel = clCreateKernel(program, m_launch.kernel.c_str(), nullptr);
    }

    /// Gives the kernel's time, on freshly restored buffers.
    double run()
    {
        for (size_t at = 0; at < m_buffers.size(); ++at)
            require(clEnqueueWriteBuffer(m_queue, m_buffers[at], CL_TRUE, 0, m_contents[at].size(),
                                         m_contents[at].data(), 0, nullptr, nullptr),
                    "Uploading");
        for (cl_uint at = 0; at < m_launch.arguments.size(); ++at)
            setArgument(at, m_launch.arguments[at]);
        const Dim3 grid = m_launch.grid;
        const Dim3 block = m_launch.block;
        const size_t local[] = {block.x, block.y, block.z};
        const size_t global[] = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
        const cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
        return millisecondsOf([&] {
            require(clEnqueueNDRangeKernel(m_queue, m_kernel, dimensions, nullptr, global, local, 0, nullptr, nullptr),
                    "Launching");
            clFinish(m_queue);
        });
    }

    /// The share of the first argument's elements that are not within rounding of those in a file.
    double differingShare(const std::string &path) const
    {
        const size_t index = m_launch.arguments.at(0).buffer;
        const buffer::Layout &layout = m_plan.buffers[index].layout;
        std::vector<std::byte> own(layout.bytes());
        std::vector<std::byte> other(layout.bytes());
        require(clEnqueueReadBuffer(m_queue, m_buffers[index], CL_TRUE, 0, own.size(), own.data(), 0, nullptr, nullptr),
                "Downloading");
        buffer::readFile(path, layout, other.data());
        return double(buffer::compare({layout, own.data()}, {layout, other.data()}, {.rtol = 1e-3}).mismatches) /
               double(layout.count());
    }

private:
    /// The kernels' numbers are all `int` or `float`.
    void setArgument(cl_uint index, const lab::Argument &argument)
    {
        const auto set = [&](const auto &value, size_t bytes) {
            require(clSetKernelArg(m_kernel, index, bytes, &value), "Setting an argument");
        };
        if (argument.kind == lab::Argument::Kind::Buffer)
            set(m_buffers[argument.buffer], sizeof(void *));
        else if (std::holds_alternative<double>(argument.number))
            set(float(buffer::toDouble(argument.number)), sizeof(float));
        else
            set(int(buffer::toDouble(argument.number)), sizeof(int));
    }

    const lab::Plan &m_plan;
    const lab::Launch &m_launch;
    cl_device_id m_device = nullptr;
    cl_context m_context = nullptr;
    cl_command_queue m_queue = nullptr;
    cl_kernel m_kernel = nullptr;
    std::vector<std::vector<std::byte>> m_contents;
    std::vector<cl_mem> m_buffers;
};

} // namespace

int main(int argc, char **argv)
try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    std::vector<lab::Setting> settings;
    for (size_t at = 2; at < words.size(); ++at)
        settings.push_back({words[at].substr(0, words[at].find('=')), words[at].substr(words[at].find('=') + 1)});
    std::filesystem::path path = words.at(0);
    const lab::Plan plan = lab::resolve(lab::parse(lab::applySettings(contentsOf(path), settings)));
    const std::string source = contentsOf(path.replace_extension(".cl"));

    Twin twin(plan);
    const double compile = millisecondsOf([&] { twin.compile(source); });
    const double first = twin.run();
    double best = first;
    for (int run = 1; run < timedRuns && best * run < 2000; ++run)
        best = std::min(best, twin.run());
    fmt::print(R"({{"compile": {}, "first": {}, "kernel": {}, "differing": {}}})"
               "\n",
               compile, first, best, twin.differingShare(words.at(1)));
    return 0;
} catch (const std::exception &error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
