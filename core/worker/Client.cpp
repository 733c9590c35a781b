#include "core/worker/Client.h"

#include "core/worker/Activity.h"

namespace wg::worker {

struct Client::Private {
    Private(Client &client, const ClientOptions &options) : client(client), workers(options) {}

    template <class Kind>
    void begin(const run::Request &request)
    {
        const std::shared_ptr<Activity> previous = activity;
        if (previous)
            previous->abandon();
        workers.keepSpareFor(request.device);
        const auto next = std::make_shared<Kind>(client, workers, [this] {
            activity.reset();
            emit client.busyChanged(false);
        });
        next->request = request;
        activity = next;
        next->start();
        if (!previous)
            emit client.busyChanged(true);
    }

    Client &client;
    Workers workers;
    std::shared_ptr<Activity> activity;
    bool isSampling = false;
};

Client::Client(const ClientOptions &options, QObject *parent)
    : QObject(parent), m_private(std::make_unique<Private>(*this, options))
{}

Client::~Client() = default;

void Client::compile(const run::Request &request, quint64 revision)
{
    Task task =
        compileTask(request, [this, revision](const run::Compilation &result) { emit compiled(revision, result); });
    task.isDisposable = true;
    m_private->workers.editing.submit(std::move(task));
}

void Client::compileForCard(const run::Request &request)
{
    m_private->workers.asking.submit(
        compileTask(request, [this](const run::Compilation &result) { emit compiledForCard(result); }));
}

void Client::prepare(const run::Request &request)
{
    Workers &workers = m_private->workers;
    if (isBusy())
        return;
    workers.keepSpareFor(request.device);
    workers.running.submit(prepareTask(request, false));
    if (request.checks != run::Checks::Off)
        workers.checking.submit(prepareTask(request, true));
}

void Client::run(const run::Request &request)
{
    m_private->begin<RunActivity>(request);
}

void Client::sendInput(std::string text)
{
    m_private->workers.running.sendInput(std::move(text));
}

void Client::sweep(const run::Request &request)
{
    m_private->begin<SweepActivity>(request);
}

void Client::measureBandwidth(const std::string &device)
{
    m_private->begin<BandwidthActivity>({.device = device});
}

void Client::stop()
{
    if (const std::shared_ptr<Activity> activity = m_private->activity)
        activity->stop();
}

bool Client::isBusy() const
{
    return m_private->activity != nullptr;
}

void Client::snapshot(const run::Request &request, quint64 launches)
{
    run::Request partial = request;
    partial.launchLimit = launches;
    Task task = runTask(partial, [this, launches](const run::Report &report) { emit snapshotReady(launches, report); });
    task.isDisposable = true;
    m_private->workers.replaying.submit(std::move(task));
}

void Client::listDevices()
{
    m_private->workers.asking.submit(makeTask(
        DevicesJob{}, [this](const run::DeviceList &list) { emit devicesListed(list); },
        [](const Failure &failure) { return run::DeviceList{.gpuProblem = failure.message()}; }));
}

void Client::doctor()
{
    m_private->workers.asking.submit(makeTask(
        DoctorJob{}, [this](const std::vector<run::Remedy> &remedies) { emit doctorFinished(remedies); },
        [](const Failure &failure) {
            return std::vector<run::Remedy>{{"Worker", Severity::Error, failure.message(), "Install Warpglass again."}};
        }));
}

void Client::sampleDevice(const std::string &pciBusId)
{
    if (std::exchange(m_private->isSampling, true))
        return;
    const auto deliver = [this](const gpu::LiveFigures &figures) {
        m_private->isSampling = false;
        emit deviceSampled(figures);
    };
    m_private->workers.asking.submit(makeTask(SampleJob{pciBusId}, deliver, [](const Failure &failure) {
        return gpu::LiveFigures{.problem = failure.message()};
    }));
}

} // namespace wg::worker
