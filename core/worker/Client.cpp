#include "core/worker/Client.h"

#include "core/worker/Activity.h"

namespace wg::worker {

struct Client::Private {
    Private(Client &client, const ClientOptions &options) : client(client), workers(options)
    {
        workers.onLinkStarted = [this](Link &link) { follow(link); };
    }

    void follow(Link &link)
    {
        const auto announce = [this, &link] {
            if (&link != workers.link())
                return;
            // Each job of a cluster may get another GPU.
            if (link.status().state == LinkStatus::State::Open && workers.staysWarm())
                client.listDevices();
            emit client.linkChanged(link.status());
        };
        connect(&link, &Link::statusChanged, &client, announce);
        connect(&link, &Link::sending, &client, [this](double fraction) {
            if (activity)
                emit client.progressed({run::Progress::Stage::Starting, fraction});
        });
        connect(&link, &Link::prompted, &client, &Client::prompted);
        QTimer::singleShot(0, &link, [&link, announce] {
            if (link.status().isWaiting())
                announce();
        });
    }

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
    if (workers.isWithinReach())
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
    if (const std::shared_ptr<Activity> activity = m_private->activity) {
        Link *waiting = linkStatus().isWaiting() ? m_private->workers.link() : nullptr;
        activity->stop();
        if (waiting)
            waiting->close();
    }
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
            return std::vector<run::Remedy>{{phrase("Worker"), Severity::Error, failure.message(),
                                             failure.isLinkLost ? "" : phrase("Install Warpglass again.")}};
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
    if (!isWithinReach())
        return QTimer::singleShot(0, this, [this, deliver] {
            deliver({.problem = phrase("There is no link to {} now.", remote().name.toStdString())});
        });
    m_private->workers.asking.submit(makeTask(SampleJob{pciBusId}, deliver, [](const Failure &failure) {
        return gpu::LiveFigures{.problem = failure.message()};
    }));
}

void Client::setRemote(const Remote &remote)
{
    stop();
    m_private->workers.setRemote(remote);
    m_private->isSampling = false;
    emit devicesListed({});
    emit linkChanged({});
}

const Remote &Client::remote() const
{
    return m_private->workers.remote();
}

LinkStatus Client::linkStatus() const
{
    return m_private->workers.linkStatus();
}

bool Client::isWithinReach() const
{
    return m_private->workers.isWithinReach();
}

void Client::closeLink()
{
    if (Link *link = m_private->workers.link()) {
        stop();
        link->close();
    }
}

void Client::answerPrompt(const QString &text)
{
    if (Link *link = m_private->workers.link())
        link->answerPrompt(text);
}

} // namespace wg::worker
