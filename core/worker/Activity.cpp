#include "core/worker/Activity.h"

namespace wg::worker {

void Activity::abandon()
{
    m_isOver = true;
    m_workers.running.cancel();
    m_workers.checking.cancel();
}

void Activity::stop()
{
    abandon();
    m_end();
    announceStop();
}

void Activity::end()
{
    m_isOver = true;
    m_end();
}

void BandwidthActivity::start()
{
    const auto deliver = [self = hold(this)](const run::BandwidthReport &report) {
        self->end();
        emit self->m_client.bandwidthMeasured(report);
    };
    m_workers.running.submit(makeTask(BandwidthJob{request.device}, deliver, [](const Failure &failure) {
        return run::BandwidthReport{.error = failure.message()};
    }));
}

void BandwidthActivity::announceStop()
{
    emit m_client.bandwidthMeasured({.error = phrase("The test was stopped.")});
}

} // namespace wg::worker
