#include "ui/common/Job.h"

#include "core/base/Diagnostic.h"

#include <QCoreApplication>
#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

namespace wg::ui {
namespace {

int runningJobs = 0;

/// Not Qt's global pool: the window's thread waits for that one when it paints, and a job may wait for a stalled link.
QThreadPool &jobPool()
{
    static QThreadPool *const pool = [] {
        auto *made = new QThreadPool(QCoreApplication::instance());
        made->setMaxThreadCount(16);
        return made;
    }();
    return *pool;
}

} // namespace

bool Job::isAnyRunning()
{
    return runningJobs > 0;
}

void Job::cancel()
{
    m_stop.request_stop();
    if (m_watcher) {
        --runningJobs;
        m_watcher->disconnect(this);
        std::exchange(m_watcher, nullptr)->deleteLater();
    }
}

void Job::launch(std::function<Delivery(const std::stop_token &)> work, bool isQuick)
{
    cancel();
    auto attempt = [this, work = std::move(work)](const std::stop_token &stop) -> Delivery {
        try {
            return work(stop);
        } catch (const Error &error) {
            return [this, problem = QString::fromUtf8(error.what())] {
                if (onFailure)
                    onFailure(problem);
            };
        }
    };
    if (isQuick)
        return attempt({})();

    m_stop = {};
    const auto promise = std::make_shared<QPromise<Delivery>>();
    auto *watcher = new QFutureWatcher<Delivery>(this);
    m_watcher = watcher;
    ++runningJobs;
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher] {
        const Delivery deliver = watcher->result();
        cancel();
        deliver();
    });
    watcher->setFuture(promise->future());
    promise->start();
    jobPool().start([promise, attempt = std::move(attempt), stop = m_stop.get_token()] {
        promise->addResult(attempt(stop));
        promise->finish();
    });
}

} // namespace wg::ui
