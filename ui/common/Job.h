#pragma once

#include <QObject>

#include <functional>
#include <stop_token>

namespace wg::ui {

/// Slow work on another thread, of which only the newest counts. It lives on the GUI thread. Destroying it stops the
/// work without waiting, so the work must own all that it reads.
class Job : public QObject
{
public:
    using QObject::QObject;
    ~Job() override { cancel(); }

    /// Cancels earlier work, calls `work(stop)` on the thread pool, and then `done(result)` on this thread. Work that
    /// `isQuick` is done before this returns, which spares a small picture its flicker.
    template <typename Work, typename Done>
    void start(Work work, Done done, bool isQuick = false)
    {
        launch([work = std::move(work), done = std::move(done)](
                   const std::stop_token &stop) -> Delivery { return [done, result = work(stop)] { done(result); }; },
               isQuick);
    }
    void cancel();
    bool isRunning() const { return m_watcher; }
    static bool isAnyRunning();

    /// Called in place of `done` if the work throws Error, as it does when a remote buffer is out of reach.
    std::function<void(const QString &problem)> onFailure;

private:
    using Delivery = std::function<void()>;

    void launch(std::function<Delivery(const std::stop_token &)> work, bool isQuick);

    std::stop_source m_stop;
    QObject *m_watcher = nullptr;
};

} // namespace wg::ui
