#include "core/worker/Workers.h"

#include "core/language/Language.h"
#include "core/worker/remote/Login.h"

#include <QCoreApplication>

namespace wg::worker {
namespace {

QStringList workerArguments()
{
    const QString name = language::current();
    return name.isEmpty() ? QStringList{"worker"} : QStringList{"worker", "--language", name};
}

} // namespace

Command localCommand(const ClientOptions &options)
{
    return {options.program.isEmpty() ? QCoreApplication::applicationDirPath() + "/warpglass-cli" : options.program,
            workerArguments()};
}

Workers::Workers(const ClientOptions &options)
    : m_local(localCommand(options)),
      m_staysWarm(options.staysWarm), m_remote{.name = nameOf(options.remoteCommand),
                                               .command = options.remoteCommand.trimmed()},
      editing([this] { return start(""); }, m_staysWarm, router()),
      running([this] { return takeRunner(); }, m_staysWarm, router()),
      checking([this] { return start(""); }, m_staysWarm),
      replaying([this] { return start(std::nullopt); }, false, router()),
      asking([this] { return start(std::nullopt); }, false, router())
{
    // After a pause, so that it does not compete with the work that called for it.
    m_spareTimer.setSingleShot(true);
    m_spareTimer.setInterval(50);
    m_spareTimer.callOnTimeout([this] {
        if (!m_spare || !m_spare->isOpen())
            m_spare = start(m_device);
    });
}

void Workers::keepSpareFor(const std::string &device)
{
    // On a remote, a spare would take a share of a GPU that others use.
    if (isRemote())
        return;
    if (std::exchange(m_device, device) != device && m_spare && m_spare->isOpen())
        m_spare->send(WarmJob{device});
    if (m_staysWarm)
        m_spareTimer.start();
}

void Workers::setRemote(const Remote &remote)
{
    for (Lane *lane : {&editing, &running, &checking, &replaying, &asking})
        lane->cancel();
    if (Link *link = std::exchange(m_link, nullptr))
        link->close();
    m_remote = remote;
}

LinkStatus Workers::linkStatus() const
{
    return m_link ? m_link->status() : LinkStatus();
}

Lane::Route Workers::router()
{
    return [this](Job &job) -> Link * {
        if (!isRemote())
            return nullptr;
        // Typing is no reason to log in or to wait in a queue, and it gets its diagnostics meanwhile.
        if (auto *compile = std::get_if<CompileJob>(&job); compile && m_staysWarm && !isWithinReach()) {
            compile->request.device = "cpu";
            return nullptr;
        }
        if (linkStatus().state == LinkStatus::State::Closed) {
            m_link = new Link(m_remote, m_local.program, m_staysWarm, &m_owner);
            onLinkStarted(*m_link);
        }
        return m_link;
    };
}

Connection *Workers::start(const std::optional<std::string> &warmDevice)
{
    auto *worker = new Connection(m_local, &m_owner);
    if (m_staysWarm && warmDevice)
        worker->send(WarmJob{*warmDevice});
    return worker;
}

Connection *Workers::takeRunner()
{
    Connection *spare = std::exchange(m_spare, nullptr);
    if (!spare || !spare->isOpen())
        return start(m_device);
    m_spareTimer.start();
    return spare;
}

run::Report reportOf(const Failure &failure)
{
    using Stage = run::Progress::Stage;
    run::Report report{.device = failure.progress.device.value_or(device::Properties{})};
    const Stage stage = failure.progress.stage;
    if ((stage == Stage::HostCode && !failure.isLinkLost) || (failure.timedOutAfter && stage != Stage::Compiling))
        report.findings.push_back({.kind = failure.timedOutAfter ? FindingKind::Timeout : FindingKind::HostCrash,
                                   .line = failure.progress.line,
                                   .message = failure.message()});
    else
        report.compilation.diagnostics.push_back(failure.diagnostic());
    return report;
}

Task compileTask(const run::Request &request, const std::function<void(const run::Compilation &)> &deliver)
{
    Task task = makeTask(CompileJob{request}, deliver, [](const Failure &failure) {
        return run::Compilation{.diagnostics = {failure.diagnostic()}};
    });
    task.timeoutSeconds = request.timeoutSeconds;
    return task;
}

Task runTask(const run::Request &request, const std::function<void(const run::Report &)> &deliver)
{
    Task task = makeTask(RunJob{request}, deliver, reportOf);
    task.timeoutSeconds = request.timeoutSeconds;
    return task;
}

Task prepareTask(const run::Request &request, bool isForChecks)
{
    return {.job = PrepareJob{request, isForChecks}, .timeoutSeconds = request.timeoutSeconds, .isDisposable = true};
}

} // namespace wg::worker
