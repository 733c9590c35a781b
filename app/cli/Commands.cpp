#include "app/cli/Commands.h"

#include "app/cli/Exchange.h"
#include "app/cli/Grade.h"
#include "app/cli/Json.h"
#include "app/cli/Listing.h"
#include "app/cli/Print.h"
#include "app/cli/Profile.h"
#include "app/cli/Program.h"
#include "app/cli/Replay.h"
#include "app/cli/StatusLine.h"
#include "app/cli/Text.h"
#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/buffer/DataFile.h"
#include "core/compile/Source.h"
#include "core/exchange/Import.h"
#include "core/run/SourceKind.h"
#include "core/worker/Client.h"

#include <QEventLoop>
#include <QFileInfo>

#include <algorithm>

namespace wg::cli {
namespace {

using run::Status;
using worker::Client;

/// Waits for a signal, and gives its last argument.
template <class Result, class Signal>
Result awaitSignal(Client &client, Signal signal)
{
    Result result;
    QEventLoop loop;
    QObject::connect(&client, signal, &loop, [&](const auto &...arguments) {
        result = std::get<sizeof...(arguments) - 1>(std::tie(arguments...));
        loop.quit();
    });
    loop.exec();
    return result;
}

/// A slip of the shell's completion must not cost a source.
void checkDumps(const Options &options)
{
    static const QStringList sourceSuffixes{"cu", "cuh", "c", "cc", "cpp", "h", "hpp", "py"};
    if (!options.dumps.empty() && options.command != Command::Run)
        throw Error(phrase("--dump goes with the command run."));
    for (const Dump &dump : options.dumps) {
        const QFileInfo file(QString::fromStdString(dump.path));
        if (file == QFileInfo(QString::fromStdString(options.file)) || sourceSuffixes.contains(file.suffix().toLower()))
            throw Error(phrase("--dump: {} is the name of a source. End it in .npy, .csv or .png.", dump.path));
    }
}

void saveDump(const Dump &dump, const run::Report &report)
{
    const run::Buffer *buffer = report.findBuffer(dump.buffer);
    if (!buffer && !report.buffers.empty())
        throw Error(phrase("--dump: the lab has no buffer called {}.", dump.buffer));
    if (!buffer || !buffer->device)
        throw Error(Diagnostic{.severity = report.findings.empty() ? Severity::Error : Severity::Warning,
                               .message = phrase("--dump: the run left no values of {} to save.", dump.buffer)});
    buffer::writeFile(dump.path, buffer->view(buffer->device));
}

void saveDumps(const std::vector<Dump> &dumps, run::Report &report)
{
    if (report.status() == Status::Error)
        return;
    for (const Dump &dump : dumps) {
        try {
            saveDump(dump, report);
        } catch (const Error &error) {
            report.compilation.diagnostics.push_back(error.diagnostic());
        }
    }
}

Status runFile(Client &client, const Options &options, const Listing &listing)
{
    StatusLine statusLine;
    std::vector<Finding> shown;
    QObject::connect(&client, &Client::progressed, [&](const run::Progress &progress) {
        if (progress.stage != run::Progress::Stage::Program || !progress.warning.empty())
            return statusLine.show(progress);
        statusLine.clear();
        print(stdout, options.json ? "" : progress.output);
        print(stderr, options.json ? "" : progress.errorOutput);
    });
    QObject::connect(&client, &Client::earlyFindings, [&](const std::vector<Finding> &findings) {
        statusLine.clear();
        for (const Finding &finding : shown = findings)
            print(options.json ? stderr : stdout, listing.text(finding));
    });
    client.run(options.request);
    auto report = awaitSignal<run::Report>(client, &Client::finished);
    statusLine.clear();
    saveDumps(options.dumps, report);
    const replay::Profile profile = options.profiles ? profileRun(options.request, report) : replay::Profile{};

    if (options.json) {
        QJsonObject object = toJson(report, options.file);
        if (options.profiles)
            addProfile(object, profile, options.file);
        printJson(object, report.status());
        return report.status();
    }
    print(stderr, listing.text(report.compilation.diagnostics));
    print(stdout, report.program ? "" : report.output);
    print(stdout, report.output.empty() || report.output.ends_with('\n') ? "" : "\n");
    for (const Finding &finding : report.findings) {
        if (std::ranges::count(shown, finding) == 0)
            print(stdout, listing.text(finding));
    }
    if (report.status() != Status::Error)
        print(stdout, toText(profile, report) + summaryText(report));
    return report.status();
}

Status compileFile(Client &client, const Options &options, const Listing &listing)
{
    client.compile(options.request, 0);
    auto compilation = awaitSignal<run::Compilation>(client, &Client::compiled);
    const Status status = hasErrors(compilation.diagnostics) ? Status::Error : Status::Ran;
    if (!options.showsPtx)
        compilation.ptx.clear();
    if (options.json) {
        printJson(toJson(compilation, options.file), status);
        return status;
    }
    print(stderr, listing.text(compilation.diagnostics));
    if (status != Status::Error)
        print(stdout, compilation.ptx + kernelsText(compilation));
    return status;
}

/// A point that cannot run, such as a block that is too large, is a result; a sweep of which none can has failed.
Status statusOf(const run::SweepReport &sweep)
{
    const auto count = [&](Status status) {
        return size_t(std::ranges::count(sweep.points, status, &run::SweepPoint::status));
    };
    if (count(Status::Error) == sweep.points.size())
        return Status::Error;
    if (count(Status::Wrong) + count(Status::Error) > 0)
        return Status::Wrong;
    return count(Status::Pass) > 0 ? Status::Pass : Status::Ran;
}

Status sweepFile(Client &client, const Options &options, const Listing &listing)
{
    QObject::connect(&client, &Client::sweepProgressed, [&](const run::SweepReport &sweep) {
        if (!options.json && sweep.pointCount > 0)
            print(stdout, sweep.points.empty() ? sweepHeading(sweep) : sweepRow(sweep, sweep.points.back()));
    });
    client.sweep(options.request);
    auto sweep = awaitSignal<run::SweepReport>(client, &Client::sweepFinished);
    const Status status = statusOf(sweep);
    if (status == Status::Error && !sweep.points.empty())
        sweep.diagnostics.push_back({.message = sweep.points.front().problem});
    if (options.json)
        printJson(toJson(sweep, options.file), status);
    else if (status == Status::Error)
        print(stderr, listing.text(sweep.diagnostics));
    else
        print(stdout, sweep.device.isGpu ? phrase("Times on {}\n", sweep.device.name)
                                         : phrase("Times on the CPU device, not a GPU's\n"));
    return status;
}

template <class Result>
Status show(const Result &result, const Options &options, Status status = Status::Ran)
{
    if (options.json)
        printJson(toJson(result), status);
    else
        print(stdout, toText(result));
    return status;
}

Status listDevices(Client &client, const Options &options)
{
    client.listDevices();
    const auto list = awaitSignal<run::DeviceList>(client, &Client::devicesListed);
    if (list.devices.empty())
        throw Error(list.gpuProblem);
    return show(list, options);
}

Status measureBandwidth(Client &client, const Options &options)
{
    client.measureBandwidth(options.request.device);
    const auto report = awaitSignal<run::BandwidthReport>(client, &Client::bandwidthMeasured);
    if (!report.error.empty())
        throw Error(report.error);
    return show(report, options);
}

Status examine(Client &client, const Options &options)
{
    client.doctor();
    const auto remedies = awaitSignal<std::vector<run::Remedy>>(client, &Client::doctorFinished);
    return show(remedies, options, firstError(remedies) ? Status::Wrong : Status::Ran);
}

} // namespace

Status carryOut(Options options)
{
    checkDumps(options);
    run::Request &request = options.request;
    if (!options.file.empty()) {
        request.source = compile::readSource(options.file);
        if (exchange::isScript(options.file))
            request.source = exchange::importScript(request.source);
        request.path = QFileInfo(QString::fromStdString(options.file)).absoluteFilePath().toStdString();
        request.delivery = options.dumps.empty() ? run::Delivery::None : run::Delivery::Shared;
        completeProgramRequest(options);
    }
    const Listing listing(options.file, request.source);
    Client client({.staysWarm = false, .remoteCommand = QString::fromStdString(options.remoteCommand)});
    connectProgramInput(client, options);
    if ((options.command == Command::Why || options.command == Command::Trace) && run::isProgram(request)) {
        // A replay follows what the program did.
        run::Request first = request;
        first.checks = run::Checks::Off;
        client.run(first);
        const auto report = awaitSignal<run::Report>(client, &Client::finished);
        if (!report.program || !report.program->recording)
            throw Error(report.verdict());
        request.program.recording = report.program->recording;
    }
    switch (options.command) {
    case Command::Compile: return compileFile(client, options, listing);
    case Command::Why: return explainCell(client, options, listing);
    case Command::Trace: return traceThread(options, listing);
    case Command::Sweep: return sweepFile(client, options, listing);
    case Command::Import: return importLab(options);
    case Command::Export:
        client.compile(request, 0);
        return exportLab(options, awaitSignal<run::Compilation>(client, &Client::compiled));
    case Command::Grade: return grade(options, listing);
    case Command::Devices: return listDevices(client, options);
    case Command::Bandwidth: return measureBandwidth(client, options);
    case Command::Doctor: return examine(client, options);
    default: return runFile(client, options, listing);
    }
}

void printFailure(const Diagnostic &diagnostic, const std::string &file, bool asJson)
{
    if (asJson)
        printJson(toJson(run::Report{.compilation = {.diagnostics = {diagnostic}}}, file), Status::Error);
    else
        print(stderr, Listing(diagnostic.line > 0 ? file : "warpglass-cli", {}).text({diagnostic}));
}

} // namespace wg::cli
