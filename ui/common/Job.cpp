#include "ui/common/Job.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

namespace wg::ui {

void Job::cancel()
{
    m_stop.request_stop();
    if (m_watcher) {
        m_watcher->disconnect(this);
        std::exchange(m_watcher, nullptr)->deleteLater();
    }
}

void Job::launch(std::function<Delivery(const std::stop_token &)> work, bool isQuick)
{
    cancel();
    if (isQuick)
        return work({})();

    m_stop = {};
    const auto promise = std::make_shared<QPromise<Delivery>>();
    auto *watcher = new QFutureWatcher<Delivery>(this);
    m_watcher = watcher;
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher] {
        const Delivery deliver = watcher->result();
        cancel();
        deliver();
    });
    watcher->setFuture(promise->future());
    promise->start();
    QThreadPool::globalInstance()->start([promise, work = std::move(work), stop = m_stop.get_token()] {
        promise->addResult(work(stop));
        promise->finish();
    });
}

} // namespace wg::ui
