#pragma once

#include "core/replay/Answer.h"
#include "core/run/Report.h"
#include "core/run/Request.h"

#include <QObject>

namespace wg::worker {

/// Asks questions about one run of a worker on this machine, which it starts with the first. It lives on one thread
/// with an event loop, and no call blocks.
class Replayer : public QObject
{
    Q_OBJECT

public:
    using Reply = std::function<void(const replay::Answer &)>;

    /// `program` is as in ClientOptions.
    explicit Replayer(const QString &program = {}, QObject *parent = nullptr);
    ~Replayer() override;

    /// Drops all questions about the run before.
    void setRun(const run::Request &request);
    /// Questions are answered in order. A later one from the same asker displaces an earlier one, without a word.
    void ask(const void *asker, replay::Query query, Reply reply);
    /// Drops the asker's question.
    void forget(const void *asker);
    /// Ends all questions. Each gets a Failure that is only a note.
    void stop();
    bool isBusy() const;

signals:
    void busyChanged(bool busy);
    void progressed(const wg::run::Progress &progress);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::worker
