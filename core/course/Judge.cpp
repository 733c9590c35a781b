#include "core/course/Judge.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/buffer/CellName.h"
#include "core/compile/Source.h"
#include "core/course/Case.h"
#include "core/worker/Client.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QTemporaryDir>
#include <QTimer>

#include <algorithm>
#include <set>

namespace wg::course {
namespace {

QString canonical(const std::string &path)
{
    return QFileInfo(QString::fromStdString(path)).canonicalFilePath();
}

/// The first thing that is wrong, in the order in which a student should mend them.
CaseResult resultOf(const run::Report &report)
{
    const auto place = [](const auto &problem) { return problem.file.empty() ? problem.line : 0; };
    const std::vector<Diagnostic> &diagnostics = report.compilation.diagnostics;
    if (const Diagnostic *error = firstError(diagnostics))
        return {{}, run::Status::Error, place(*error), error->message};
    if (const Finding *finding = firstError(report.findings))
        return {{}, run::Status::Wrong, place(*finding), finding->message};
    for (const run::Buffer &buffer : report.buffers) {
        if (!buffer.diff || !buffer.diff->firstIndex)
            continue;
        const std::string cell = buffer::cellName(buffer.name, buffer.layout.shape, *buffer.diff->firstIndex);
        return {{},
                run::Status::Wrong,
                0,
                phrase("{} is {}, and should be {}. Wrong elements: {} of {}.", cell, buffer.firstDeviceValue,
                       buffer.firstHostValue, buffer.diff->mismatches, buffer.diff->elements) +
                    (buffer.pattern ? ' ' + buffer.pattern->message : "")};
    }
    // What was not checked may race or be over its budget.
    if (report.status() != run::Status::Pass || report.checks == run::CheckState::Failed)
        return {{}, run::Status::Error, 0, diagnostics.empty() ? report.verdict() : diagnostics.back().message};
    return {{}, run::Status::Pass};
}

} // namespace

struct Judge::Private {
    /// One client, and the submission that it is on.
    struct Desk {
        std::unique_ptr<worker::Client> client;
        size_t submission = 0;
        std::string source;
        QElapsedTimer clock;
    };

    void start(const run::Request &assignment)
    {
        cases = Case::of(assignment);
        foreignFiles.insert(canonical(assignment.path));
        for (const Submission &submission : submissions) {
            judgements.push_back({submission.name});
            foreignFiles.insert(canonical(submission.path));
        }
        desks.front().client->run(cases.front().referenceRequest());
    }

    void onReference(const run::Report &report)
    {
        if (!folder.isValid())
            throw Error(phrase("There is no folder for temporary files: {}", folder.errorString().toStdString()));
        cases[referenceCount].keepReference(report, folder.filePath(QString::number(referenceCount)));
        if (++referenceCount < cases.size())
            return desks.front().client->run(cases[referenceCount].referenceRequest());
        for (Desk &desk : desks)
            takeSubmission(desk);
        finishIfDone();
    }

    void takeSubmission(Desk &desk)
    {
        while (takenCount < submissions.size()) {
            desk.submission = takenCount++;
            const Submission &submission = submissions[desk.submission];
            try {
                desk.source = submission.source ? compile::decodeSource(*submission.source)
                                                : compile::readSource(submission.path);
                return runNextCase(desk);
            } catch (const Error &error) {
                judgements[desk.submission].cases.push_back(
                    {cases.front().name(), run::Status::Error, 0, error.what()});
                close(judgements[desk.submission]);
            }
        }
    }

    void runNextCase(Desk &desk)
    {
        const Case &next = cases[judgements[desk.submission].cases.size()];
        desk.clock.start();
        desk.client->run(next.submissionRequest(desk.source, submissions[desk.submission].path));
    }

    /// Another's work cannot be handed in by including it.
    std::string foreignHeader(const run::Report &report, const Submission &submission) const
    {
        const QString own = QFileInfo(canonical(submission.path)).path() + '/';
        for (const std::string &header : report.compilation.headers) {
            const QString path = canonical(header);
            const auto isIt = [&](const std::string &other) { return canonical(other) == path; };
            if (foreignFiles.contains(path) ||
                (!path.startsWith(own) && std::ranges::none_of(cases[0].headers(), isIt)))
                return header;
        }
        return {};
    }

    void onCase(Desk &desk, const run::Report &report)
    {
        Judgement &judgement = judgements[desk.submission];
        CaseResult result = resultOf(report);
        if (const std::string header = foreignHeader(report, submissions[desk.submission]); !header.empty())
            result = {{}, run::Status::Error, 0, phrase("It includes {}, which is not part of it.", header)};
        // The teacher's directives follow its last line.
        if (result.line > std::ranges::count(desk.source, '\n') + 1)
            result.line = 0;
        result.name = cases[judgement.cases.size()].name();
        result.seconds = double(desk.clock.elapsed()) / 1000;
        judgement.cases.push_back(result);

        // An endless loop would use up the time limit in each of the other cases too.
        const bool isHopeless = (result.status == run::Status::Error && report.compilation.kernels.empty()) ||
                                std::ranges::count(report.findings, FindingKind::Timeout, &Finding::kind) > 0;
        if (!isHopeless && judgement.cases.size() < cases.size())
            return runNextCase(desk);
        close(judgement);
        takeSubmission(desk);
        finishIfDone();
    }

    void close(Judgement &judgement)
    {
        while (judgement.cases.size() < cases.size())
            judgement.cases.push_back({.name = cases[judgement.cases.size()].name(),
                                       .problem = phrase("Not run, because of the case before it.")});
        ++closedCount;
        emit judge.judged(judgement);
    }

    void finishIfDone()
    {
        if (closedCount == submissions.size())
            emit judge.finished(judgements);
    }

    template <class Work>
    void attempt(const Work &work)
    {
        try {
            work();
        } catch (const Error &error) {
            emit judge.failed(error.diagnostic());
        }
    }

    Judge &judge;
    std::vector<Submission> submissions;
    QTemporaryDir folder;
    std::vector<Desk> desks;
    std::vector<Case> cases;
    std::vector<Judgement> judgements;
    std::set<QString> foreignFiles;
    size_t referenceCount = 0;
    size_t takenCount = 0;
    size_t closedCount = 0;
};

Judge::Judge(const run::Request &assignment, std::vector<Submission> submissions, int jobs, const QString &program,
             QObject *parent)
    : QObject(parent), m_private(new Private{*this, std::move(submissions)})
{
    Private &d = *m_private;
    d.desks.resize(std::max<size_t>(1, std::min(size_t(jobs), d.submissions.size())));
    for (Private::Desk &desk : d.desks) {
        desk.client = std::make_unique<worker::Client>(worker::ClientOptions{.program = program, .staysWarm = false});
        connect(desk.client.get(), &worker::Client::finished, this, [this, &d, &desk](const run::Report &report) {
            // Later, because a client is still ending its run when it says so.
            QTimer::singleShot(0, this, [&d, &desk, report] {
                d.attempt([&] { d.referenceCount < d.cases.size() ? d.onReference(report) : d.onCase(desk, report); });
            });
        });
    }
    QTimer::singleShot(0, this, [&d, assignment] { d.attempt([&] { d.start(assignment); }); });
}

Judge::~Judge() = default;

} // namespace wg::course
