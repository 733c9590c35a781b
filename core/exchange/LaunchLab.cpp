#include "core/exchange/LaunchLab.h"

#include "core/base/Phrase.h"
#include "core/buffer/DataFile.h"
#include "core/compile/scan/Includes.h"
#include "core/exchange/Export.h"
#include "core/exchange/Recipe.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Rewrite.h"
#include "core/run/Types.h"

#include <QDir>
#include <QFileInfo>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace wg::exchange {
namespace {

std::string recordedNumber(buffer::Scalar scalar, const std::byte *bytes)
{
    const buffer::Number number = buffer::load(scalar, bytes);
    const std::string plain = buffer::format(number);
    // A directive would read `-0` as an integer, which has no sign.
    return std::isfinite(buffer::toDouble(number)) && plain != "-0" ? plain : lab::writeLiteral({number, scalar});
}

/// `subject` is its name in a refusal.
std::string recordedPointer(const program::Recording &recording, const program::Step &step, const std::byte *bytes,
                            const std::string &subject)
{
    uint64_t address = 0;
    std::memcpy(&address, bytes, sizeof address);
    for (const uint32_t index : step.buffers) {
        const program::Allocation &allocation = recording.allocations[index];
        const uint64_t offset = address - allocation.address;
        const uint32_t elementBytes = std::max(allocation.element.bytes, 1U);
        if (offset < allocation.bytes && offset % elementBytes == 0)
            return allocation.name + (offset == 0 ? "" : fmt::format(" + {}", offset / elementBytes));
    }
    if (address != 0)
        throw Error(phrase("A lab cannot repeat this launch: {} does not point to an element of a buffer.", subject));
    return "nullptr";
}

std::string recordedArgument(const program::Recording &recording, const program::Step &step,
                             const compile::Parameter &parameter, const std::vector<std::byte> &bytes)
{
    if (parameter.isPointer) {
        const std::string pointer = recordedPointer(recording, step, bytes.data(), parameter.name);
        const auto allocation =
            std::ranges::find(recording.allocations, pointer.substr(0, pointer.find(' ')), &program::Allocation::name);
        const bool isOtherType = allocation != recording.allocations.end() && parameter.type.bytes > 0 &&
                                 allocation->element != parameter.type;
        return isOtherType ? fmt::format("({} *)({})", parameter.type.name, pointer) : pointer;
    }
    const buffer::ElementType type = run::elementType(parameter.type);
    std::string list;
    for (const buffer::Component &component : type.components) {
        const auto field = std::ranges::find(parameter.type.fields, component.offset, &compile::Field::offset);
        const std::byte *value = &bytes.at(component.offset);
        list += list.empty() ? "" : ", ";
        list += field != parameter.type.fields.end() && field->scalar == compile::Scalar::Pointer
                    ? recordedPointer(recording, step, value, parameter.name + '.' + field->name)
                    : recordedNumber(component.scalar, value);
    }
    return !type.isStruct && type.components.size() == 1 ? list : '{' + list + '}';
}

/// What makes the lab find the program's headers and further sources.
std::string recordedOptions(const QDir &labFolder, const compile::Request &unit, bool hasHeaders)
{
    const QDir folder = QFileInfo(QString::fromStdString(unit.path)).dir();
    std::string options;
    const auto add = [&](std::string_view flag, std::string_view name) {
        const QString path = labFolder.relativeFilePath(folder.filePath(QString::fromUtf8(QByteArrayView(name))));
        options += fmt::format(fmt::runtime(path.contains(' ') ? R"( {}"{}")" : " {}{}"), flag, path.toStdString());
    };
    if (hasHeaders && folder != labFolder)
        add("-I", ".");
    for (const std::string_view option : unit.options) {
        if (option.starts_with(compile::linkOption))
            add(compile::linkOption, option.substr(compile::linkOption.size()));
    }
    return options.empty() ? options : "//@ options" + options + '\n';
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
    return fmt::format("{} = {}\n", declaration, lab::fileExpression(file.toStdString()));
}

} // namespace

void writeLaunchAsLab(const std::string &path, uint64_t launch, const run::Report &run, const run::Report &snapshot)
{
    const program::Recording &recording = *run.program.value().recording;
    const auto step = std::ranges::find_if(recording.steps, [&](const program::Step &each) {
        return each.kind == program::Step::Kind::Launch && launch-- == 0;
    });
    if (step == recording.steps.end() || hasErrors(snapshot.compilation.diagnostics))
        throw Error(phrase("That launch could not be replayed."));
    const auto kernel = std::ranges::find(run.compilation.kernels, step->launch.kernelSymbol, &compile::Kernel::symbol);
    std::string arguments;
    for (size_t index = 0; kernel != run.compilation.kernels.end() && index < kernel->parameters.size(); ++index)
        arguments += (index > 0 ? ", " : "") +
                     recordedArgument(recording, *step, kernel->parameters[index], step->launch.arguments.at(index));

    const QFileInfo lab(QString::fromStdString(path));
    const compile::Request &unit = recording.units.at(step->unit);
    std::vector<const run::Buffer *> buffers;
    for (uint32_t index = 0; index < recording.allocations.size(); ++index) {
        const program::Allocation &allocation = recording.allocations[index];
        const bool isVariable =
            !allocation.symbol.empty() && allocation.unit == step->unit && allocation.name == allocation.symbol;
        if (!isVariable && std::ranges::count(step->buffers, index) == 0)
            continue;
        const run::Buffer *buffer = snapshot.findBuffer(allocation.name);
        if (!buffer || !buffer->before)
            throw Error(phrase("The values of {} before that launch are not known.", allocation.name));
        if (allocation.element.bytes > 0 && program::mayHoldAddresses(allocation.element))
            throw Error(phrase("A lab cannot repeat this launch: {} holds pointers, which a file cannot keep.",
                               allocation.name));
        buffers.push_back(buffer);
    }
    std::string text;
    for (const run::Buffer *buffer : buffers)
        text += recordedBuffer(lab, *buffer);
    const uint32_t sharedBytes = step->launch.dynamicSharedBytes;
    text +=
        fmt::format("//@ launch {}<<<{}, {}{}>>>({})\n", step->kernel, dim3Text(step->launch.grid),
                    dim3Text(step->launch.block), sharedBytes > 0 ? fmt::format(", {}", sharedBytes) : "", arguments);
    text += recordedOptions(lab.dir(), unit, !run.compilation.headers.empty());
    text += '\n' + unit.source;

    saveFile(path, text);
}

} // namespace wg::exchange
