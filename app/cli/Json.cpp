#include "app/cli/Json.h"

#include "app/cli/Print.h"
#include "app/cli/Text.h"
#include "core/gpu/Occupancy.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace wg::cli {
namespace {

QJsonValue placeOrNull(int number)
{
    return number > 0 ? QJsonValue(number) : QJsonValue();
}

template <class Item, class Convert>
QJsonArray arrayOf(const std::vector<Item> &items, const Convert &convert)
{
    QJsonArray array;
    for (const Item &item : items)
        array.append(convert(item));
    return array;
}

template <class Item>
QJsonArray arrayOf(const std::vector<Item> &items)
{
    return arrayOf(items, [](const Item &item) { return json(item); });
}

QJsonArray diagnosticsJson(const std::vector<Diagnostic> &diagnostics, const std::string &file)
{
    return arrayOf(diagnostics, [&](const Diagnostic &diagnostic) {
        return QJsonObject{{"severity", json(severityName(diagnostic.severity))},
                           {"file", json(diagnostic.file.empty() ? file : diagnostic.file)},
                           {"line", placeOrNull(diagnostic.line)},
                           {"column", placeOrNull(diagnostic.column)},
                           {"message", json(diagnostic.message)},
                           {"notes", arrayOf(diagnostic.notes)}};
    });
}

QJsonObject findingJson(const Finding &finding, const std::string &file)
{
    const auto part = [](const std::optional<ThreadId> &id, Dim3 ThreadId::*member) {
        return id ? json(*id.*member) : QJsonValue();
    };
    return {{"kind", json(name(finding.kind))},
            {"severity", json(severityName(finding.severity))},
            {"file", json(finding.file.empty() ? file : finding.file)},
            {"line", placeOrNull(finding.line)},
            {"other_line", placeOrNull(finding.otherLine)},
            {"buffer", finding.buffer.empty() ? QJsonValue() : json(finding.buffer)},
            {"index", json(finding.index)},
            {"launch", finding.launch},
            {"block", part(finding.thread, &ThreadId::block)},
            {"thread", part(finding.thread, &ThreadId::thread)},
            {"other_block", part(finding.otherThread, &ThreadId::block)},
            {"other_thread", part(finding.otherThread, &ThreadId::thread)},
            {"count", json(finding.count)},
            {"message", json(finding.message)}};
}

QJsonObject diffJson(const run::Buffer &buffer)
{
    const buffer::Diff &diff = *buffer.diff;
    const buffer::Tolerance tolerance = diff.tolerances.empty() ? buffer::Tolerance{} : diff.tolerances.front();
    return {{"buffer", json(buffer.name)},
            {"elements", json(diff.elements)},
            {"mismatches", json(diff.mismatches)},
            {"first_index", json(diff.firstIndex)},
            {"max_abs", diff.maxAbs},
            {"max_rel", diff.maxRel},
            {"max_ulp", json(diff.maxUlp)},
            {"device_nans", json(diff.deviceNans)},
            {"device_infinities", json(diff.deviceInfinities)},
            {"host_nans", json(diff.hostNans)},
            {"host_infinities", json(diff.hostInfinities)},
            {"rtol", tolerance.rtol},
            {"atol", tolerance.atol},
            {"pattern", buffer.pattern ? json(name(buffer.pattern->kind)) : QJsonValue()},
            {"message", buffer.pattern ? json(buffer.pattern->message) : QJsonValue()}};
}

void addTimings(QJsonObject &object, const run::Timings &timings)
{
    QJsonObject medians;
    QJsonObject spreads;
    for (const auto &[key, timing] : namedTimings(timings)) {
        if (timing)
            medians[key] = timing.median;
        if (timing.samples > 1)
            spreads[key] = QJsonObject{{"min", timing.min}, {"max", timing.max}, {"samples", timing.samples}};
    }
    // The CPU device works in the host's memory, so its copies take no time.
    for (const char *key : {"upload", "download"}) {
        if (timings.kernel && !medians.contains(key))
            medians[key] = 0;
    }
    object["timings_ms"] = medians;
    object["timing_spreads_ms"] = spreads;
}

QJsonObject kernelJson(const compile::Kernel &kernel, const device::Properties &device)
{
    const compile::Resources &used = kernel.resources;
    const auto parameter = [](const compile::Parameter &parameter) {
        return QJsonObject{{"name", json(parameter.name)}, {"type", json(parameter.spelling)}};
    };
    const auto occupancy = [&](uint32_t threads) {
        const gpu::Occupancy result = gpu::occupancy(device, threads, used.registers, used.staticSharedBytes);
        return QJsonObject{{"block_threads", json(threads)},
                           {"blocks", json(result.blocks)},
                           {"fraction", result.fraction},
                           {"limit", json(name(result.limit))}};
    };
    return {{"name", json(kernel.name)},
            {"symbol", json(kernel.symbol)},
            {"line", placeOrNull(kernel.line)},
            {"parameters", arrayOf(kernel.parameters, parameter)},
            {"registers", used.registers},
            {"shared_bytes", json(used.staticSharedBytes)},
            {"local_bytes", json(used.stackBytes)},
            {"spill_bytes", json(used.spillBytes)},
            {"occupancy", arrayOf(commonBlockSizes(), occupancy)}};
}

QJsonValue deviceName(const device::Properties &device)
{
    return device.name.empty() ? QJsonValue() : json(device.name);
}

QJsonObject deviceJson(const run::DeviceInfo &info)
{
    const device::Properties &device = info.properties;
    const auto fact = [](const run::DeviceFact &fact) {
        return QJsonObject{{"group", json(fact.group)}, {"name", json(fact.name)}, {"value", json(fact.value)}};
    };
    return {{"id", json(info.id)},
            {"name", json(device.name)},
            {"is_gpu", device.isGpu},
            {"compute_capability", QString::number(device.capability / 10.0, 'f', 1)},
            {"memory_bytes", json(device.memoryBytes)},
            {"multiprocessors", device.multiprocessors},
            {"max_threads_per_block", json(device.maxThreadsPerBlock)},
            {"max_block", json(device.maxBlock)},
            {"max_grid", json(device.maxGrid)},
            {"shared_bytes_per_block", json(device.sharedBytesPerBlock)},
            {"properties", arrayOf(run::describe(device), fact)}};
}

} // namespace

QJsonValue json(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

QJsonValue json(Dim3 extent)
{
    return QJsonArray{json(extent.x), json(extent.y), json(extent.z)};
}

QJsonObject toJson(const run::Report &report, const std::string &file)
{
    QJsonArray diffs;
    for (const run::Buffer &buffer : report.buffers) {
        if (buffer.diff)
            diffs.append(diffJson(buffer));
    }
    const auto buffer = [](const run::Buffer &buffer) {
        return QJsonObject{{"name", json(buffer.name)},
                           {"type", json(buffer.layout.type.name)},
                           {"shape", arrayOf(buffer.layout.shape)}};
    };
    QJsonObject object{
        {"device", deviceName(report.device)},
        {"verdict", json(report.verdict())},
        {"diagnostics", diagnosticsJson(report.compilation.diagnostics, file)},
        {"findings", arrayOf(report.findings, [&](const Finding &finding) { return findingJson(finding, file); })},
        {"diffs", diffs},
        {"buffers", arrayOf(report.buffers, buffer)},
        {"launches", json(report.launchCount)},
        {"checked_fraction", report.checkedFraction},
        {"stdout", json(report.output)}};
    addTimings(object, report.timings);
    if (report.program) {
        object["exit_code"] = report.program->exitCode;
        object["stderr"] = json(report.program->errorOutput);
    }
    return object;
}

QJsonObject toJson(const run::Compilation &compilation, const std::string &file)
{
    const auto kernel = [&](const compile::Kernel &kernel) { return kernelJson(kernel, compilation.device); };
    QJsonObject object{{"device", deviceName(compilation.device)},
                       {"diagnostics", diagnosticsJson(compilation.diagnostics, file)},
                       {"kernels", arrayOf(compilation.kernels, kernel)},
                       {"timings_ms", QJsonObject{{"compile", compilation.milliseconds}}}};
    if (!compilation.ptx.empty())
        object["ptx"] = json(compilation.ptx);
    return object;
}

QJsonObject toJson(const run::SweepReport &sweep, const std::string &file)
{
    const auto point = [&](const run::SweepPoint &point) {
        QJsonObject values;
        for (size_t i = 0; i < point.values.size(); ++i) {
            const QString text = QString::fromStdString(point.values[i]);
            bool isNumber = false;
            const double number = text.toDouble(&isNumber);
            values[QString::fromStdString(sweep.parameters[i])] = isNumber ? QJsonValue(number) : QJsonValue(text);
        }
        QJsonObject object{
            {"values", values}, {"status", json(statusName(point.status))}, {"message", json(point.problem)}};
        addTimings(object, point.timings);
        return object;
    };
    return {{"device", deviceName(sweep.device)},
            {"diagnostics", diagnosticsJson(sweep.diagnostics, file)},
            {"parameters", arrayOf(sweep.parameters)},
            {"points", arrayOf(sweep.points, point)}};
}

QJsonObject toJson(const run::DeviceList &list)
{
    return {{"devices", arrayOf(list.devices, deviceJson)},
            {"gpu_problem", list.gpuProblem.empty() ? QJsonValue() : json(list.gpuProblem)}};
}

QJsonObject toJson(const run::BandwidthReport &report)
{
    const auto result = [](const run::Bandwidth &result) {
        constexpr const char *directions[] = {"to_device", "from_device", "within_device"};
        return QJsonObject{{"direction", directions[size_t(result.direction) % 3]},
                           {"pinned", result.isPinned},
                           {"bytes", json(result.bytes)},
                           {"milliseconds", result.time.median},
                           {"gigabytes_per_second", result.gigabytesPerSecond()}};
    };
    return {{"device", deviceName(report.device)}, {"bandwidth", arrayOf(report.results, result)}};
}

QJsonObject toJson(const std::vector<run::Remedy> &remedies)
{
    const auto item = [](const run::Remedy &remedy) {
        return QJsonObject{{"subject", json(remedy.subject)},
                           {"severity", json(severityName(remedy.severity))},
                           {"state", json(remedy.state)},
                           {"advice", json(remedy.advice)}};
    };
    return {{"items", arrayOf(remedies, item)}};
}

void printJson(QJsonObject object, run::Status status)
{
    object["status"] = json(statusName(status));
    if (!object.contains("diagnostics"))
        object["diagnostics"] = QJsonArray();
    const QByteArray text = QJsonDocument(object).toJson();
    print(stdout, {text.constData(), size_t(text.size())});
}

} // namespace wg::cli
