#include "app/cli/Replay.h"

#include "app/cli/Inquiry.h"
#include "app/cli/Json.h"
#include "app/cli/Print.h"
#include "core/base/Phrase.h"
#include "core/cells/Remote.h"
#include "core/replay/Words.h"
#include "core/run/Replayed.h"
#include "core/worker/Client.h"

#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>

#include <fmt/core.h>

#include <cmath>

namespace wg::cli {
namespace {

using run::Status;

/// JSON has no number for a NaN or an infinity, and null stands for an unset value.
QJsonValue numberJson(const buffer::Number &number)
{
    const double real = buffer::toDouble(number);
    if (!std::isfinite(real))
        return std::isnan(real) ? "nan" : real > 0 ? "inf" : "-inf";
    if (const auto *whole = std::get_if<int64_t>(&number))
        return json(*whole);
    const auto *natural = std::get_if<uint64_t>(&number);
    return natural ? json(*natural) : QJsonValue(real);
}

QJsonValue elementJson(const buffer::ElementType &type, std::string_view bytes, bool wasWritten)
{
    QJsonObject object;
    for (const buffer::Component &component : type.components) {
        const bool isAlone = type.components.size() == 1;
        QJsonValue value = replay::isUnset(component, bytes) && !(isAlone && wasWritten)
                               ? QJsonValue()
                               : numberJson(buffer::load(
                                     component.scalar, reinterpret_cast<const std::byte *>(&bytes[component.offset])));
        if (isAlone)
            return value;
        object[QString::fromStdString(component.name)] = value;
    }
    return object;
}

QJsonObject variablesJson(const std::vector<replay::Variable> &variables);

QJsonValue variableJson(const replay::Variable &variable)
{
    using enum replay::Variable::Kind;
    QJsonArray elements;
    switch (variable.kind) {
    case Unset: return {};
    case Number: return numberJson(variable.number);
    case Bool: return buffer::toDouble(variable.number) != 0;
    case Text: return json(variable.text);
    case Struct: return variablesJson(variable.parts);
    case Array: std::ranges::transform(variable.parts, std::back_inserter(elements), variableJson);
    }
    return elements;
}

QJsonObject variablesJson(const std::vector<replay::Variable> &variables)
{
    QJsonObject object;
    for (const replay::Variable &variable : variables)
        object[QString::fromStdString(variable.name)] = variableJson(variable);
    return object;
}

void printLine(const std::string &text)
{
    printLazily(text + '\n');
}

void printItem(const std::string &text)
{
    printLine("  " + text);
}

/// Prints a JSON object whose first member is a list that may be too long to hold.
class ListPrinter
{
public:
    explicit ListPrinter(std::string_view name) { printLazily(fmt::format("{{\n    \"{}\": [", name)); }

    void add(const QJsonObject &item)
    {
        printLazily(fmt::format("{}\n        {}", std::exchange(m_separator, ","),
                                QJsonDocument(item).toJson(QJsonDocument::Compact).constData()));
    }
    static void finish(const QJsonObject &rest)
    {
        printLazily(fmt::format("\n    ],{}", QJsonDocument(rest).toJson().constData() + 1));
    }

private:
    const char *m_separator = "";
};

/// What a run with only these diagnostics would say of itself.
QJsonObject outcomeJson(const std::vector<Diagnostic> &diagnostics, const std::string &file)
{
    return {{"status", hasErrors(diagnostics) ? "error" : "ran"},
            {"diagnostics", toJson(run::Compilation{.diagnostics = diagnostics}, file)["diagnostics"]}};
}

Status fail(const std::vector<Diagnostic> &diagnostics, const Options &options, const Listing &listing)
{
    if (options.json)
        printJson(outcomeJson(diagnostics, options.file), Status::Error);
    else
        print(stderr, listing.text(diagnostics));
    return Status::Error;
}

std::string placeText(const replay::Place &place)
{
    return place.file.empty() ? phrase("line {}", place.line) : fmt::format("{}:{}", place.file, place.line);
}

void printHistoryJson(const replay::History &history, const std::vector<Diagnostic> &notes, const Options &options)
{
    ListPrinter printer("writes");
    for (const replay::Write &write : history.writes)
        printer.add({{"launch", write.thread.launch},
                     {"block", json(write.thread.id.block)},
                     {"thread", json(write.thread.id.thread)},
                     {"file", json(write.place.file.empty() ? options.file : write.place.file)},
                     {"line", write.place.line},
                     {"atomic", write.isAtomic},
                     {"value", elementJson(history.type, write.bytes, true)}});
    QJsonObject rest = outcomeJson(notes, options.file);
    rest["buffer"] = json(history.cell.array);
    rest["index"] = qint64(history.cell.element);
    rest["initial"] =
        history.initialBytes.empty() ? QJsonValue() : elementJson(history.type, history.initialBytes, true);
    QJsonArray hostWrites;
    for (const replay::HostWrite &write : history.hostWrites)
        hostWrites.append(QJsonObject{{"launches_before", write.launchesBefore},
                                      {"file", json(write.place.file.empty() ? options.file : write.place.file)},
                                      {"line", write.place.line},
                                      {"source", write.source.empty() ? QJsonValue() : json(write.source)},
                                      {"value", elementJson(history.type, write.bytes, true)}});
    rest["host_writes"] = hostWrites;
    rest["write_count"] = qint64(history.writeCount);
    ListPrinter::finish(rest);
}

void printHistory(const replay::History &history, Inquiry &inquiry)
{
    const std::string start = replay::describeElement(history.type, history.initialBytes);
    const uint64_t count = history.writeCount + history.hostWrites.size();
    if (count == 0) {
        printLine(phrase("No thread wrote {}. It is still {}.", history.label, start));
        return;
    }
    const bool isOnce = count == 1;
    if (std::ranges::all_of(history.type.components, [&](const buffer::Component &component) {
            return replay::isUnset(component, history.initialBytes);
        }))
        printLine(isOnce ? phrase("{} starts unset, and is written once:", history.label)
                         : phrase("{} starts unset, and is written {} times:", history.label, count));
    else
        printLine(isOnce ? phrase("{} starts as {}, and is written once:", history.label, start)
                         : phrase("{} starts as {}, and is written {} times:", history.label, start, count));
    const auto byThread = [&](const replay::Write &write) {
        const std::string value = replay::describeElement(history.type, write.bytes);
        printItem(phrase("launch {}, {}, {}: {}", write.thread.launch,
                         replay::describeThread(write.thread.id, history.launches.at(write.thread.launch)),
                         placeText(write.place), write.isAtomic ? phrase("{} (atomic)", value) : value));
    };
    replay::forEachWrite(history, byThread, [&](const replay::HostWrite &write) {
        const std::string value = replay::describeValue(history, write);
        printItem(write.place.line == 0 ? phrase("the host: {}", value)
                                        : phrase("the host, {}: {}", placeText(write.place), value));
    });
    if (history.writes.empty() ||
        (!history.hostWrites.empty() && history.hostWrites.back().writesBefore == history.writeCount))
        return;
    const replay::Write &last = history.writes.back();
    try {
        const auto sources = inquiry.ask<replay::Sources>(replay::SourcesQuery{replay::momentOf(history, last)});
        if (!sources.cells.empty())
            printLine(isOnce ? phrase("On the way to that write, its thread read:")
                             : phrase("On the way to the last write, its thread read:"));
        for (const replay::CellSet &set : sources.cells)
            printItem(set.summary);
    } catch (const replay::Failure &failure) {
        printLine(failure.diagnostics.front().message);
    }
}

/// Only what has changed since the function's step before.
std::string changesText(const replay::Frame &step, std::map<std::string, std::string> &known)
{
    std::map<std::string, std::string> now;
    std::string text;
    for (const replay::Variable &variable : step.variables) {
        if (known[variable.name] != variable.text)
            text += fmt::format("{}{} = {}", text.empty() ? "  " : ", ", variable.name, variable.text);
        now[variable.name] = variable.text;
    }
    known = std::move(now);
    return text;
}

} // namespace

// The lab also runs on the chosen device, to see whether the replay ends as the run does.
Status explainCell(worker::Client &client, const Options &options, const Listing &listing)
{
    constexpr uint64_t maxWrites = 2'000'000;
    run::Request request = options.request;
    request.checks = run::Checks::Off;
    request.delivery = run::Delivery::Shared;
    request.runsHostCode = false;
    request.launchLimit = UINT64_MAX;
    std::optional<run::Report> report;
    QEventLoop loop;
    QObject::connect(&client, &worker::Client::finished, &loop, [&](const run::Report &finished) {
        report = finished;
        loop.quit();
    });
    client.run(request);

    Inquiry inquiry(options.request);
    replay::History history;
    try {
        history = inquiry.ask<replay::History>(replay::HistoryQuery{.expression = options.cell, .limit = maxWrites});
    } catch (const replay::Failure &failure) {
        return fail(failure.diagnostics, options, listing);
    }
    if (!report)
        loop.exec();
    if (report->status() == Status::Error)
        return fail(report->compilation.diagnostics, options, listing);
    if (const run::Buffer *buffer = run::bufferWith(history.cell, *report))
        cells::fetchElements({*buffer}, {uint64_t(history.cell.element)});

    std::vector<Diagnostic> notes;
    const bool isCut = history.writes.size() < history.writeCount;
    for (const std::string &note :
         {history.note, run::describeDifference(history, *report),
          isCut ? phrase("Of {} writes, the last {} are listed.", history.writeCount, maxWrites) : std::string()})
        if (!note.empty())
            notes.push_back({.severity = Severity::Warning, .message = note});
    if (options.json) {
        printHistoryJson(history, notes, options);
    } else {
        printHistory(history, inquiry);
        print(stderr, listing.text(notes));
    }
    return Status::Ran;
}

Status traceThread(const Options &options, const Listing &listing)
{
    Inquiry inquiry(options.request);
    const replay::Thread thread{options.launch, options.thread};
    std::optional<ListPrinter> printer;
    std::map<std::string, std::map<std::string, std::string>> known;
    std::vector<Diagnostic> notes;
    try {
        for (std::optional<uint64_t> next = 0; next && printError() == 0;) {
            const auto page = inquiry.ask<replay::Steps>(replay::StepsQuery{thread, *next});
            if (*next == 0 && options.json)
                printer.emplace("steps");
            else if (*next == 0)
                printLine(phrase("Launch {}, {}:", thread.launch, replay::describeThread(thread.id, page.launch)));
            for (const replay::Frame &step : page.steps) {
                if (printer)
                    printer->add({{"function", json(step.function)},
                                  {"file", json(step.place.file.empty() ? options.file : step.place.file)},
                                  {"line", step.place.line},
                                  {"variables", variablesJson(step.variables)}});
                else
                    printLazily(fmt::format("  {}, {}{}\n", step.function, placeText(step.place),
                                            changesText(step, known[step.function])));
            }
            next = page.next;
            if (!next && !page.note.empty())
                notes.push_back({.severity = Severity::Warning, .message = page.note});
        }
    } catch (const replay::Failure &failure) {
        notes = failure.diagnostics;
        if (!printer)
            return fail(notes, options, listing);
    }
    if (printer) {
        ListPrinter::finish(outcomeJson(notes, options.file));
    } else {
        print(stderr, listing.text(notes));
    }
    return hasErrors(notes) ? Status::Error : Status::Ran;
}

} // namespace wg::cli
