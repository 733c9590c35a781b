#include "app/cli/Grade.h"

#include "app/cli/Json.h"
#include "app/cli/Print.h"
#include "core/base/Phrase.h"
#include "core/course/Judge.h"
#include "core/exchange/Export.h"
#include "core/os/Memory.h"

#include <QDirIterator>
#include <QEventLoop>
#include <QJsonArray>
#include <QRegularExpression>
#include <QThread>

#include <algorithm>

namespace wg::cli {
namespace {

constexpr double defaultCaseSeconds = 10;

/// A student's text must not steer the teacher's terminal.
std::string printable(const std::string &text)
{
    static const QRegularExpression controls(R"(\p{Cc})");
    return QString::fromStdString(text).replace(controls, " ").toStdString();
}

/// A student who has handed in `hw.cu.txt`, or an archive, must not go unnoticed.
void noteFoldersWithout(const QStringList &paths, const QDir &parent)
{
    for (const QString &name : parent.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QString folder = QDir::cleanPath(parent.filePath(name));
        if (std::ranges::none_of(paths, [&](const QString &path) { return path.startsWith(folder + '/'); }))
            print(stderr, printable(phrase("There is no .cu file to grade in {}.", folder.toStdString())) + '\n');
    }
}

/// A folder stands for the .cu files in and below it, without the assignment.
std::vector<course::Submission> findSubmissions(const Options &options)
{
    const QFileInfo assignment(QString::fromStdString(options.file));
    std::vector<course::Submission> submissions;
    for (const std::string &given : options.grading.submissions) {
        QStringList paths{QString::fromStdString(given)};
        if (QFileInfo(paths[0]).isDir()) {
            for (QDirIterator files(paths.takeFirst(), {"*.cu"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                if (const QFileInfo file = files.nextFileInfo(); file != assignment)
                    paths << QDir::cleanPath(file.filePath());
            }
            if (paths.isEmpty())
                throw Error(phrase("There is no .cu file to grade in {}.", given));
            paths.sort();
            noteFoldersWithout(paths, QString::fromStdString(given));
        }
        for (const QString &path : paths)
            submissions.push_back({path.toStdString(), QFileInfo(path).absoluteFilePath().toStdString()});
    }
    return submissions;
}

/// A slip such as `--csv *.cu` must not cost a student's file.
void checkResultsPath(const std::string &path, const char *suffix)
{
    const QFileInfo file(QString::fromStdString(path));
    if (path.empty())
        return;
    if (file.suffix().toLower() != suffix)
        throw Error(phrase("The name {} does not end in .{}.", path, suffix));
    if (!file.dir().exists())
        throw Error(phrase("There is no folder for {}.", path));
}

void printJudgement(const course::Judgement &judgement)
{
    std::string line = fmt::format("{:<6}{}/{}  {}", name(judgement.status()), judgement.passedCount(),
                                   judgement.cases.size(), judgement.name);
    if (const course::CaseResult *failure = judgement.firstFailure())
        line += fmt::format("{}: {} [{}]", failure->line ? fmt::format(":{}", failure->line) : "", failure->problem,
                            failure->name);
    print(stdout, printable(line) + '\n');
}

QJsonObject judgementsJson(const std::vector<course::Judgement> &judgements)
{
    QJsonArray submissions;
    for (const course::Judgement &judgement : judgements) {
        QJsonArray cases;
        for (const course::CaseResult &result : judgement.cases)
            cases.append(QJsonObject{{"name", json(result.name)},
                                     {"status", json(name(result.status))},
                                     {"line", result.line},
                                     {"message", json(result.problem)}});
        submissions.append(
            QJsonObject{{"file", json(judgement.name)}, {"status", json(name(judgement.status()))}, {"cases", cases}});
    }
    return {{"submissions", submissions}};
}

} // namespace

run::Status grade(const Options &options, const Listing &listing)
{
    const Grading &grading = options.grading;
    if (!options.remoteCommand.empty())
        throw Error(phrase("grade runs on this machine: leave out --remote."));
    checkResultsPath(grading.csv, "csv");
    checkResultsPath(grading.junit, "xml");

    run::Request assignment = options.request;
    if (assignment.device == "auto")
        assignment.device = "cpu";
    assignment.timeoutSeconds = assignment.timeoutSeconds.value_or(defaultCaseSeconds);
    const uint64_t memoryLimit = uint64_t{grading.mebibytes} << 20;
    const int jobs = grading.jobs > 0 ? grading.jobs
                                      : std::min(QThread::idealThreadCount(), int(os::availableMemory() / memoryLimit));
    os::limitMemory(memoryLimit);

    course::Judge judge(assignment, findSubmissions(options), jobs);
    QEventLoop loop;
    std::vector<course::Judgement> judgements;
    std::optional<Diagnostic> problem;
    if (!options.json)
        QObject::connect(&judge, &course::Judge::judged, printJudgement);
    QObject::connect(&judge, &course::Judge::finished, [&](const std::vector<course::Judgement> &all) {
        judgements = all;
        loop.quit();
    });
    QObject::connect(&judge, &course::Judge::failed, [&](const Diagnostic &diagnostic) {
        problem = diagnostic;
        loop.quit();
    });
    loop.exec();
    if (problem) {
        if (options.json)
            throw Error(*problem);
        print(stderr, listing.text({*problem}));
        return run::Status::Error;
    }

    if (!grading.csv.empty())
        exchange::saveFile(grading.csv, course::toCsv(judgements));
    if (!grading.junit.empty())
        exchange::saveFile(grading.junit, course::toJUnit(judgements));
    const auto passed = size_t(std::ranges::count(judgements, run::Status::Pass, &course::Judgement::status));
    const run::Status status = passed == judgements.size() ? run::Status::Pass : run::Status::Wrong;
    if (options.json)
        printJson(judgementsJson(judgements), status);
    else
        print(stdout, phrase("Passed: {} of {}", passed, judgements.size()) + '\n');
    return status;
}

} // namespace wg::cli
