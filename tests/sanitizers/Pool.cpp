// Qt is not instrumented, so the thread sanitizer does not see a pool hand work to a thread that it has already
// started. This definition takes the place of Qt's, and adds an order that the sanitizer does see.

#include <QThreadPool>

#include <atomic>

#if QT_VERSION < QT_VERSION_CHECK(6, 6, 0)
void QThreadPool::start(std::function<void()> functionToRun, int priority)
{
    static std::atomic<int> handed;
    QRunnable *runnable = QRunnable::create([work = std::move(functionToRun)] {
        handed.load(std::memory_order_acquire);
        work();
    });
    handed.fetch_add(1, std::memory_order_release);
    start(runnable, priority);
}
#endif
