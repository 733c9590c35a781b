#pragma once

#include "core/course/Judgement.h"
#include "core/run/Request.h"

#include <QObject>

namespace wg::course {

struct Submission {
    std::string name;
    std::string path;                  ///< Absolute; its headers are found beside it. Empty for unsaved text.
    std::optional<std::string> source; ///< Without it, the file is read when its turn comes.
};

/// Runs students' kernels under a teacher's directives, in workers of its own. A submission's directives are ignored,
/// and its host code is never run. It lives on one thread with an event loop; destroying it ends the work.
class Judge : public QObject
{
    Q_OBJECT

public:
    /// Starts at once, on up to `jobs` submissions at a time; the signals come later. The assignment's device, checks
    /// and time limit hold for each case of each submission. `program` is as in worker::ClientOptions.
    Judge(const run::Request &assignment, std::vector<Submission> submissions, int jobs = 1,
          const QString &program = {}, QObject *parent = nullptr);
    ~Judge() override;

signals:
    void judged(const wg::course::Judgement &judgement);
    /// The last signal, with the judgements in the order of the submissions.
    void finished(const std::vector<wg::course::Judgement> &judgements);
    /// The last signal if the assignment itself is wrong, at that line of it.
    void failed(const wg::Diagnostic &problem);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::course
