#include "core/exchange/LaunchLab.h"

#include "core/buffer/DataFile.h"
#include "core/run/Types.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace wg::exchange {
namespace {

std::string extentOfLaunch(Dim3 extent)
{
    return extent.y * extent.z == 1 ? std::to_string(extent.x)
                                    : fmt::format("dim3({}, {}, {})", extent.x, extent.y, extent.z);
}

std::string recordedArgument(const program::Recording &recording, const program::Step &step,
                             const compile::Parameter &parameter, const std::vector<std::byte> &bytes)
{
    const buffer::ElementType type = run::elementType(parameter.type);
    if (!parameter.isPointer && !type.isStruct && type.components.size() == 1)
        return buffer::format(buffer::load(type.components[0].scalar, bytes.data()));
    uint64_t address = 0;
    std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
    for (const uint32_t index : parameter.isPointer &&parameter.type.scalar != compile::Scalar::Pointer
                                    ? step.buffers
                                    : std::vector<uint32_t>()) {
        const program::Allocation &allocation = recording.allocations[index];
        const uint64_t offset = address - allocation.address;
        if (offset < allocation.bytes)
            return allocation.name +
                   (offset == 0 ? "" : fmt::format(" + {}", offset / std::max(allocation.element.bytes, 1U)));
    }
    throw Error(fmt::format("A lab passes numbers and buffers, and the argument for {} ({}) is neither.",
                            parameter.name, parameter.spelling));
}

std::string recordedBuffer(const QFileInfo &lab, const run::Buffer &buffer)
{
    const std::string declaration = fmt::format("//@ buffer {} {}{}", buffer.layout.type.name, buffer.name,
                                                buffer::subscripts(buffer.layout.shape));
    buffer.view(buffer.before).fetchAll();
    if (std::ranges::all_of(buffer.before->bytes(), [](std::byte byte) { return byte == buffer::poison; }))
        return declaration + '\n';
    const QString file = lab.completeBaseName() + '.' + QString::fromStdString(buffer.name) + ".npy";
    buffer::writeFile(lab.dir().filePath(file).toStdString(), buffer.view(buffer.before));
    return fmt::format("{} = file(\"{}\")\n", declaration, file.toStdString());
}

} // namespace

void writeLaunchAsLab(const std::string &path, uint64_t launch, const run::Report &run, const run::Report &snapshot)
{
    const program::Recording &recording = *run.program.value().recording;
    const auto step = std::ranges::find_if(recording.steps, [&](const program::Step &each) {
        return each.kind == program::Step::Kind::Launch && launch-- == 0;
    });
    if (step == recording.steps.end() || hasErrors(snapshot.compilation.diagnostics))
        throw Error("That launch could not be replayed.");
    const auto kernel = std::ranges::find(run.compilation.kernels, step->launch.kernelSymbol, &compile::Kernel::symbol);
    std::string arguments;
    for (size_t index = 0; kernel != run.compilation.kernels.end() && index < kernel->parameters.size(); ++index)
        arguments += (index > 0 ? ", " : "") +
                     recordedArgument(recording, *step, kernel->parameters[index], step->launch.arguments.at(index));

    const QFileInfo lab(QString::fromStdString(path));
    const compile::Request &unit = recording.units.at(step->unit);
    std::string text;
    for (uint32_t index = 0; index < recording.allocations.size(); ++index) {
        const program::Allocation &allocation = recording.allocations[index];
        const bool isVariable =
            !allocation.symbol.empty() && allocation.unit == step->unit && allocation.name == allocation.symbol;
        if (!isVariable && std::ranges::count(step->buffers, index) == 0)
            continue;
        const run::Buffer *buffer = snapshot.findBuffer(allocation.name);
        if (!buffer || !buffer->before)
            throw Error(fmt::format("The values of {} before that launch are not known.", allocation.name));
        text += recordedBuffer(lab, *buffer);
    }
    const uint32_t sharedBytes = step->launch.dynamicSharedBytes;
    text += fmt::format("//@ launch {}<<<{}, {}{}>>>({})\n", step->kernel, extentOfLaunch(step->launch.grid),
                        extentOfLaunch(step->launch.block), sharedBytes > 0 ? fmt::format(", {}", sharedBytes) : "",
                        arguments);
    if (const QDir folder = QFileInfo(QString::fromStdString(unit.path)).dir();
        !run.compilation.headers.empty() && folder != lab.dir())
        text += fmt::format("//@ options -I{}\n", lab.dir().relativeFilePath(folder.path()).toStdString());
    text += '\n' + unit.source;

    QSaveFile file(lab.filePath());
    if (!file.open(QFile::WriteOnly) || file.write(text.data(), qint64(text.size())) < 0 || !file.commit())
        throw Error(fmt::format("Cannot write {}: {}.", path, file.errorString().toStdString()));
}

} // namespace wg::exchange
