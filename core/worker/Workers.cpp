#include "core/worker/Workers.h"

#include "core/language/Language.h"

#include <QCoreApplication>
#include <QProcess>

namespace wg::worker {
namespace {

QStringList workerArguments()
{
    const QString name = language::current();
    return name.isEmpty() ? QStringList{"worker"} : QStringList{"worker", "--language", name};
}

Command runningCommand(const ClientOptions &options)
{
    QStringList words = QProcess::splitCommand(options.remoteCommand);
    if (words.isEmpty())
        return localCommand(options);
    const QString program = words.takeFirst();
    return {program, words << "warpglass-cli" << workerArguments(), true};
}

} // namespace

Command localCommand(const ClientOptions &options)
{
    return {options.program.isEmpty() ? QCoreApplication::applicationDirPath() + "/warpglass-cli" : options.program,
            workerArguments()};
}

Workers::Workers(const ClientOptions &options)
    : m_local(localCommand(options)), m_running(runningCommand(options)), m_staysWarm(options.staysWarm),
      editing([this] { return start(m_running, ""); }, m_staysWarm && !isRemote()),
      running([this] { return takeRunner(); }, m_staysWarm && !isRemote()),
      checking([this] { return start(m_local, ""); }, m_staysWarm),
      replaying([this] { return start(m_running, std::nullopt); }, false),
      asking([this] { return start(m_running, std::nullopt); }, false)
{
    // After a pause, so that it does not compete with the work that called for it.
    m_spareTimer.setSingleShot(true);
    m_spareTimer.setInterval(50);
    m_spareTimer.callOnTimeout([this] {
        if (!m_spare || !m_spare->isOpen())
            m_spare = start(m_running, m_device);
    });
}

void Workers::keepSpareFor(const std::string &device)
{
    if (std::exchange(m_device, device) != device && m_spare && m_spare->isOpen())
        m_spare->send(WarmJob{device});
    if (m_staysWarm && !isRemote())
        m_spareTimer.start();
}

Connection *Workers::start(const Command &command, const std::optional<std::string> &warmDevice)
{
    auto *worker = new Connection(command, &m_owner);
    if (m_staysWarm && warmDevice)
        worker->send(WarmJob{*warmDevice});
    return worker;
}

Connection *Workers::takeRunner()
{
    Connection *spare = std::exchange(m_spare, nullptr);
    if (!spare || !spare->isOpen())
        return start(m_running, m_device);
    m_spareTimer.start();
    return spare;
}

run::Report reportOf(const Failure &failure)
{
    using Stage = run::Progress::Stage;
    run::Report report{.device = failure.progress.device.value_or(device::Properties{})};
    const Stage stage = failure.progress.stage;
    if (stage == Stage::HostCode || (failure.timedOutAfter && stage != Stage::Compiling))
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
