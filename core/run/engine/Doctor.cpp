#include "core/base/Phrase.h"
#include "core/gpu/Cards.h"
#include "core/gpu/Driver.h"
#include "core/host/HostFunctions.h"
#include "core/run/engine/Jobs.h"

#include <QString>
#include <fmt/core.h>

namespace wg::run {
namespace {

/// Our messages on what is missing read "what is wrong: what to do".
Remedy problem(std::string subject, Severity severity, const std::string &sentence)
{
    const size_t colon = sentence.find(": ");
    if (colon == std::string::npos)
        return {std::move(subject), severity, phrase("Not usable"), sentence};
    const QString advice = QString::fromStdString(sentence.substr(colon + 2));
    return {std::move(subject), severity, sentence.substr(0, colon),
            (advice.left(1).toUpper() + advice.mid(1)).toStdString()};
}

bool examineNvrtc(std::vector<Remedy> &remedies)
{
    try {
        const compile::CompilerInfo &nvrtc = compile::compilerInfo();
        remedies.push_back(
            {"NVRTC", Severity::Note, fmt::format("{}.{}, {}", nvrtc.major, nvrtc.minor, nvrtc.library)});
        if (nvrtc.includeDirectories.empty())
            remedies.push_back({phrase("CUDA headers"), Severity::Warning, phrase("Not found beside NVRTC"),
                                phrase("Install the CUDA Toolkit to use cuda_fp16.h, cooperative groups and CUB.")});
        else
            remedies.push_back({phrase("CUDA headers"), Severity::Note, nvrtc.includeDirectories.front()});
        return true;
    } catch (const Error &error) {
        remedies.push_back(problem("NVRTC", Severity::Error, error.what()));
        return false;
    }
}

void examineGpus(std::vector<Remedy> &remedies, bool hasNvrtc)
{
    const DeviceList list = listDevices();
    if (!list.gpuProblem.empty())
        return remedies.push_back(problem(phrase("NVIDIA driver"), Severity::Warning, list.gpuProblem));
    const int version = gpu::driver().version;
    remedies.push_back(
        {phrase("NVIDIA driver"), Severity::Note, phrase("Supports CUDA {}.{}", version / 1000, version % 1000 / 10)});
    for (const auto &[id, card] : list.devices) {
        if (!card.isGpu)
            continue;
        try {
            if (hasNvrtc)
                architectureFor(card);
            remedies.push_back({id, Severity::Note,
                                phrase("{}, compute capability {}.{}, {}", card.name, card.capability / 10,
                                       card.capability % 10, formatBytes(card.memoryBytes))});
        } catch (const Error &error) {
            remedies.push_back(problem(id, Severity::Warning, error.what()));
        }
        if (card.hasWatchdog)
            remedies.push_back({id, Severity::Warning,
                                phrase("It drives a display, so the system ends a launch after a few seconds"),
                                phrase("Keep launches short, or run long ones on the CPU device.")});
    }
}

} // namespace

DeviceList listDevices()
{
    DeviceList list;
    try {
        for (int ordinal = 0; ordinal < gpu::cardCount(); ++ordinal)
            list.devices.push_back({fmt::format("gpu:{}", ordinal), gpu::cardProperties(ordinal)});
    } catch (const Error &error) {
        list.gpuProblem = error.what();
    }
    list.devices.push_back({"cpu", cpuDeviceProperties()});
    return list;
}

std::vector<Remedy> examineInstallation()
{
    std::vector<Remedy> remedies;
    examineGpus(remedies, examineNvrtc(remedies));

    const device::Properties cpu = cpuDeviceProperties();
    remedies.push_back({phrase("CPU device"), Severity::Note,
                        phrase("{} cores, {} of memory free", cpu.multiprocessors, formatBytes(cpu.memoryBytes))});
    if (const auto compiler = host::findCompiler())
        remedies.push_back(
            {phrase("Host C++ compiler"), Severity::Note, fmt::format("{}, {}", compiler->program, compiler->version)});
    else
        remedies.push_back(problem(phrase("Host C++ compiler"), Severity::Warning, host::missingCompilerMessage()));
    return remedies;
}

} // namespace wg::run
