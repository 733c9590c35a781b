#include "tests/fuzz/Targets.h"

#include "core/buffer/DataFile.h"
#include "core/check/kernel/Names.h"
#include "core/compile/DeviceSource.h"
#include "core/compile/Explain.h"
#include "core/compile/Source.h"
#include "core/cpu/CpuDevice.h"
#include "core/cpu/Observer.h"
#include "core/cpu/program/Program.h"
#include "core/exchange/Import.h"
#include "core/host/Condense.h"
#include "core/lab/Helpers.h"
#include "core/lab/Rewrite.h"
#include "core/lab/Signature.h"
#include "core/lab/Steps.h"
#include "core/program/HostText.h"
#include "core/program/Unsupported.h"
#include "core/worker/remote/Packets.h"
#include "tests/fuzz/Payload.h"
#include "tests/fuzz/Seeds.h"

#include <QFile>
#include <QTemporaryDir>

#include <array>

namespace wg::fuzz {
namespace {

/// Larger buffers only cost time.
constexpr uint64_t memoryBytes = 1 << 20;

constexpr std::array<std::string_view, 6> extensions = {"csv", "txt", "raw", "npy", "bin", "dat"};
constexpr std::array<std::string_view, 6> types = {"float", "int", "uchar4", "double", "half", "bool"};

void require(bool holds, const char *property)
{
    if (!holds)
        throw std::logic_error(property);
}

bool feedDirectives(std::string_view input)
{
    const lab::Plan plan = lab::resolve(lab::parse(std::string(input)), {.readsFiles = false});
    for (size_t at = 0; at < plan.lab->directives.size(); ++at)
        lab::applyEdit(plan.lab->source, lab::changeDirective(*plan.lab, at, plan.lab->directives[at].body));
    if (hasErrors(plan.diagnostics))
        return false;
    lab::makeHelpers(plan);
    lab::Steps steps(plan);
    for (int left = 20; left > 0 && steps.next();)
        --left;

    const buffer::ElementType real = buffer::scalarType(buffer::Scalar::F32);
    const lab::Signature signature{"multiply",
                                   {{.name = "a", .spelling = "float *", .isPointer = true, .type = real},
                                    {.name = "n", .spelling = "int", .type = buffer::scalarType(buffer::Scalar::I32)}}};
    lab::propose(plan, signature);
    if (!plan.constants.empty())
        lab::applySettings(plan.lab->source, {{plan.constants.front().name, "7"}});
    for (const lab::Launch &launch : plan.launches) {
        if (launch.arguments.size() == signature.parameters.size())
            lab::bind(plan, launch, signature);
    }
    return true;
}

bool feedPtx(std::string_view input)
{
    const check::Names names{std::string(input)};
    const ptx::DebugInfo debug = ptx::readDebugInfo(names.module());
    for (ptx::TypeId type = 0; type < debug.types.size(); ++type) {
        debug.spell(type);
        debug.element(type);
    }
    for (const ptx::Variable &variable : names.module().variables)
        names.layoutOfVariable(variable.name);

    cpu::CpuDevice device(memoryBytes);
    const std::unique_ptr<device::Module> module = device.load(input);
    const auto frameVariables = [&](const ptx::Function &function) { return names.frameVariables(function); };
    for (const ptx::Function &function : names.module().functions) {
        if (!function.isKernel || !function.isDefined)
            continue;
        names.layoutBehind(function, 0);
        device.lower(*module, std::string(function.name), {.forSpeed = true});
        device.lower(*module, std::string(function.name), {.literal = true, .frameVariables = frameVariables});
    }
    return true;
}

/// Host code is hidden from NVRTC, and device code from the host's compiler.
bool feedSource(std::string_view input)
{
    const std::string text = compile::decodeSource(input);
    compile::outline(text);
    const compile::Scan scan(text, "lab.cu");
    compile::makeDeviceSource(scan, {}, {});
    compile::makeDeviceSource(scan, {.build = compile::Build::Debug}, {});
    program::makeHostText(scan, {.sources = {{text, "lab.cu"}}}, {});
    program::findUnsupported(scan, {});
    return true;
}

/// The input is a log, a zero byte, and the source that it is about.
bool feedLog(std::string_view input)
{
    const std::string log(input.substr(0, input.find('\0')));
    const std::string text = compile::decodeSource(input.substr(std::min(log.size() + 1, input.size())));
    const compile::Scan scan(text, "lab.cu");
    const auto ofDevice = compile::explainLog(compile::parseLog(log), scan, {.kernels = {{"multiply", 1, 1}}});
    const auto ofHost = host::condense(text, "lab.cu", log.size() % 2 != 0).readLog(log);
    return !ofDevice.empty() || !ofHost.empty();
}

bool feedData(std::string_view input)
{
    if (input.size() < 2)
        return false;
    static const QTemporaryDir folder;
    const std::string_view extension = extensions[uint8_t(input[0]) % extensions.size()];
    const buffer::ElementType type = buffer::builtinType(types[uint8_t(input[1]) % types.size()]).value();
    const std::string path = folder.filePath("data.").toStdString().append(extension);
    QFile file(QString::fromStdString(path));
    require(file.open(QFile::WriteOnly), "the temporary folder takes files");
    file.write(input.data() + 2, qint64(input.size() - 2));
    file.close();

    const auto read = [&](const buffer::Layout &layout) {
        if (layout.bytes() <= memoryBytes)
            buffer::readFile(path, layout, std::vector<std::byte>(layout.bytes()).data());
    };
    if (uint8_t(input[1]) < 128)
        read({type, buffer::readShape(path, type)});
    else
        read(uint8_t(input[1]) < 192 ? buffer::suggestLayout(path) : buffer::Layout{type, {2, 3}});
    return true;
}

bool feedPython(std::string_view input)
{
    return !exchange::importScript(input).empty();
}

void show(const run::Progress &progress)
{
    progress.text();
}

void show(const worker::Done &done)
{
    if (const auto *report = std::get_if<run::Report>(&done.answer))
        report->verdict();
    if (const auto *list = std::get_if<run::DeviceList>(&done.answer)) {
        for (const run::DeviceInfo &device : list->devices)
            run::describe(device.properties);
    }
}

/// The first byte says whether the rest is a message to a hub, one from it, or a stream of packets. These messages hold
/// all that a local worker's do.
bool feedProtocol(std::string_view input)
{
    const worker::Reading reading{
        [](const std::string &, uint64_t) -> run::Values { throw Error("No memory is shared."); },
        [](std::string &) {}};
    QByteArray bytes = QByteArray(input.data(), qsizetype(input.size())).mid(1);
    if (input.starts_with('t')) {
        const QByteArray once = payloadOf(worker::readToHub(bytes, reading));
        require(payloadOf(worker::readToHub(once, reading)) == once, "a message is the same after another journey");
    } else if (input.starts_with('f')) {
        const worker::FromHub message = worker::readFromHub(bytes, reading);
        if (const auto *reply = std::get_if<worker::ChannelReply>(&message))
            std::visit([](const auto &what) { show(what); }, reply->reply);
    } else {
        worker::releaseIn(worker::takeGreeting(bytes).value_or(worker::greeting()));
        while (const std::optional<QByteArray> payload = worker::takePayload(bytes, 2 * worker::maxPacketBytes))
            worker::unpack(*payload);
    }
    return true;
}

} // namespace

bool Target::accepts(std::string_view input) const
{
    try {
        return feed(input);
    } catch (const Error &) {
        return false;
    }
}

std::span<const Target> targets()
{
    static constexpr Target all[] = {{"directives", feedDirectives, directiveSeeds},
                                     {"ptx", feedPtx, ptxSeeds},
                                     {"source", feedSource, sourceSeeds},
                                     {"log", feedLog, logSeeds},
                                     {"data", feedData, dataSeeds},
                                     {"python", feedPython, pythonSeeds},
                                     {"protocol", feedProtocol, protocolSeeds}};
    return all;
}

const Target *findTarget(std::string_view name)
{
    const auto found = std::ranges::find(targets(), name, &Target::name);
    return found == targets().end() ? nullptr : &*found;
}

std::string dataInput(std::string_view extension, std::string_view file)
{
    return std::string{char(std::ranges::find(extensions, extension) - extensions.begin()), 0}.append(file);
}

} // namespace wg::fuzz
