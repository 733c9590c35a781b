#include "tests/remote/cluster/Cluster.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QSysInfo>
#include <QThread>

#include <csignal>
#include <cstring>
#include <fstream>

#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace wg::test {
namespace {

const QString serverRoot = SERVERS_FOLDER "/root";
QString clusterObstacle = "Cluster::isolate() was not called.";

/// The password is Cluster::password. An sshd that is not root reads its hash from here.
constexpr const char *accounts =
    "root:x:0:0::/root:/bin/sh\n"
    "student:$5$warpglass$mRhDiXIAmVctn/MHpRCFmauTml.VFcqB9gtQ31ezm5B:1234:1234::/:/bin/sh\n";

bool writeText(const std::string &path, const std::string &text)
{
    return bool(std::ofstream(path) << text << std::flush);
}

/// For this process and its children alone.
bool replaceFile(const char *path, const std::string &text)
{
    std::string copy = "/tmp/warpglass-test-XXXXXX";
    close(mkstemp(copy.data()));
    const bool isDone = writeText(copy, text) && mount(copy.c_str(), path, nullptr, MS_BIND, nullptr) == 0;
    unlink(copy.c_str());
    return isDone;
}

bool raiseLoopback()
{
    const int control = socket(AF_INET, SOCK_DGRAM, 0);
    ifreq request{};
    std::strncpy(request.ifr_name, "lo", IFNAMSIZ);
    request.ifr_flags = IFF_UP;
    // Slurm's look-ups fail on a machine whose only address is 127.0.0.1.
    ifreq second{};
    std::strncpy(second.ifr_name, "lo:1", IFNAMSIZ);
    const sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK + 1)}};
    std::memcpy(&second.ifr_addr, &address, sizeof address);
    const bool isUp = ioctl(control, SIOCSIFFLAGS, &request) == 0 && ioctl(control, SIOCSIFADDR, &second) == 0;
    close(control);
    return isUp;
}

bool enterNamespaces()
{
    const std::string user = "1234 " + std::to_string(geteuid()) + " 1";
    const std::string group = "1234 " + std::to_string(getegid()) + " 1";
    return unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWUTS) == 0 &&
           writeText("/proc/self/setgroups", "deny") && writeText("/proc/self/uid_map", user) &&
           writeText("/proc/self/gid_map", group) && raiseLoopback() && sethostname("localhost", 9) == 0 &&
           replaceFile("/etc/passwd", accounts) && replaceFile("/etc/group", "root:x:0:\nstudent:x:1234:\n");
}

QByteArray readWhole(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool pollFor(const std::function<bool()> &condition)
{
    for (const QDeadlineTimer deadline(60'000); !deadline.hasExpired(); QThread::msleep(25)) {
        if (condition())
            return true;
    }
    return false;
}

} // namespace

void Cluster::isolate()
{
    if (!QFileInfo::exists(serverRoot) && std::system("'" UNPACK_SERVERS "' '" SERVERS_FOLDER "' >&2") != 0)
        clusterObstacle = "Debian's packages of OpenSSH and Slurm could not be unpacked.";
    else if (!enterNamespaces())
        clusterObstacle = QString("This system gives no private network to a user: ") + std::strerror(errno);
    else
        clusterObstacle.clear();
}

QString Cluster::obstacle()
{
    return clusterObstacle;
}

Cluster::Cluster()
{
    const QString libraries =
        QDir(serverRoot + "/usr/lib")
            .filePath(QSysInfo::currentCpuArchitecture().replace("arm64", "aarch64") + "-linux-gnu");
    m_environment.insert("PATH", PROGRAMS_FOLDER ":" + serverRoot + "/usr/bin:/usr/bin:/bin");
    m_environment.insert("LD_LIBRARY_PATH",
                         libraries + ':' + libraries + "/slurm-wlm:" + qEnvironmentVariable("LD_LIBRARY_PATH"));
    m_environment.insert("SLURM_CONF", m_folder.filePath("slurm.conf"));
    m_environment.insert("TMPDIR", temporaryFolder());
    m_environment.insert("PLUGINS", libraries + "/slurm-wlm");
    for (const char *name : {"WARPGLASS_NVRTC", "MOCK_CUDA", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
        if (qEnvironmentVariableIsSet(name))
            m_environment.insert(name, qEnvironmentVariable(name));
    }
    QDir().mkdir(temporaryFolder());
    m_bytesBefore = bytesCarried();

    for (const char *key : {"host_key", "user_key"})
        call("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", m_folder.filePath(key)});
    write("known_hosts", "known " + log("host_key.pub"));
    write("banner", "Authorised use only.\n");
    write("login", "echo 'Welcome to the cluster!'\nprintf 'Quota: 93%%'\neval \"$SSH_ORIGINAL_COMMAND\"\n");
    write("sshd_config", R"(ListenAddress 127.0.0.1:2222
HostKey @/host_key
AuthorizedKeysFile @/user_key.pub
Banner @/banner
ForceCommand exec sh @/login
PidFile none
StrictModes no
UsePAM no
KbdInteractiveAuthentication no
SetEnv ")" + m_environment.toStringList().join("\" \"") +
                             "\"\n");
    write("ssh_config", R"(Host guarded
  PubkeyAuthentication no
Host stranger
  HostKeyAlias stranger
Host *
  HostName 127.0.0.1
  Port 2222
  User student
  HostKeyAlias known
  IdentityFile @/user_key
  IdentityAgent none
  KexAlgorithms curve25519-sha256
  UserKnownHostsFile @/known_hosts
  GlobalKnownHostsFile none
  UpdateHostKeys no
)");
    startServer("sshd", "sshd", {"-D", "-e", "-f", m_folder.filePath("sshd_config")});
    if (!pollFor([this] { return log("sshd.log").contains("Server listening"); }))
        throw std::runtime_error("sshd did not start:\n" + log("sshd.log").toStdString());
}

/// Nobody else can reach this network, so Slurm needs no authentication.
void Cluster::startSlurm()
{
    for (const char *folder : {"state", "spool"})
        QDir(m_folder.path()).mkdir(folder);
    write("slurm.conf", "PluginDir=" + m_environment.value("PLUGINS") + R"(
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=student
SlurmdUser=student
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=sched_min_interval=0,batch_sched_delay=0
SelectTypeParameters=CR_CPU
ReturnToService=2
MailProg=/bin/true
StateSaveLocation=@/state
SlurmdSpoolDir=@/spool
SlurmctldPidFile=@/slurmctld.pid
SlurmdPidFile=@/slurmd.pid
GresTypes=gpu
NodeName=node1 NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=gpu Nodes=node1 Default=YES
)");
    write("gres.conf", "Name=gpu File=/dev/null\n");
    startServer("slurmctld", "slurmctld", {"-D", "-c"});
    if (pollFor([this] { return log("slurmctld.log").contains("Running as primary controller"); }))
        startServer("slurmd", "slurmd", {"-D", "-N", "node1", "-d", serverRoot + "/usr/sbin/slurmstepd"});
    if (!pollFor([this] { return call("sinfo", {"--noheader", "--format=%t"}) == "idle"; }))
        throw std::runtime_error("Slurm did not start:\n" + (log("slurmctld.log") + log("slurmd.log")).toStdString());
}

Cluster::~Cluster()
{
    for (QProcess &server : m_servers) {
        server.kill();
        server.waitForFinished();
    }
    for (const qint64 id : farProcesses(""))
        kill(pid_t(id), SIGKILL);
}

QString Cluster::ssh(const QString &host) const
{
    return QString(R"("%1/usr/bin/ssh" -F "%2" %3)").arg(serverRoot, m_folder.filePath("ssh_config"), host);
}

uint64_t Cluster::bytesCarried() const
{
    return QString(readWhole("/proc/self/net/dev")).section("lo:", 1).simplified().section(' ', 0, 0).toULongLong() -
           m_bytesBefore;
}

int Cluster::loginCount() const
{
    return int(log("sshd.log").count("Accepted "));
}

int Cluster::failedLoginCount() const
{
    return int(log("sshd.log").count("Failed password"));
}

QStringList Cluster::jobs() const
{
    return call("squeue", {"--noheader", "--sort=i", "--format=%T"}).split('\n', Qt::SkipEmptyParts);
}

void Cluster::occupyNode(const QString &name)
{
    startServer(name, "../bin/srun", {"--job-name", name, "sleep", "600"});
    if (!pollFor([this] { return !farProcesses("sleep 600").isEmpty() && jobs().contains("RUNNING"); }))
        throw std::runtime_error("The job did not start:\n" + log(name + ".log").toStdString());
}

void Cluster::cancelJobs(const QString &name) const
{
    call("scancel", {"--name", name});
}

/// They are told by the folder in their environment, which is this cluster's alone.
QList<qint64> Cluster::farProcesses(const QByteArray &words) const
{
    QList<qint64> ids;
    for (const QString &id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        if (readWhole("/proc/" + id + "/environ").contains("TMPDIR=" + temporaryFolder().toUtf8() + '\0') &&
            readWhole("/proc/" + id + "/cmdline").replace('\0', ' ').contains(words))
            ids << id.toLongLong();
    }
    return ids;
}

void Cluster::signalClients(int signal) const
{
    for (const QString &thread : QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        for (const QByteArray &id : readWhole("/proc/self/task/" + thread + "/children").split(' ')) {
            if (!id.isEmpty() &&
                readWhole("/proc/" + id + "/cmdline").contains(m_folder.filePath("ssh_config").toUtf8()))
                kill(id.toInt(), signal);
        }
    }
}

/// An @ stands for the cluster's folder.
void Cluster::write(const QString &name, const QString &text) const
{
    writeText(m_folder.filePath(name).toStdString(), QString(text).replace("@/", m_folder.path() + '/').toStdString());
}

QString Cluster::log(const QString &name) const
{
    return readWhole(m_folder.filePath(name));
}

QString Cluster::call(const QString &program, const QStringList &arguments) const
{
    QProcess process;
    process.setProcessEnvironment(m_environment);
    process.start(serverRoot + "/usr/bin/" + program, arguments);
    if (!process.waitForFinished() || process.exitCode() != 0)
        throw std::runtime_error((program + " failed: " + process.readAllStandardError()).toStdString());
    return process.readAllStandardOutput().trimmed();
}

void Cluster::startServer(const QString &name, const QString &program, const QStringList &arguments)
{
    QProcess &server = m_servers.emplace_back();
    server.setProcessEnvironment(m_environment);
    server.setWorkingDirectory(m_folder.path());
    server.setProcessChannelMode(QProcess::MergedChannels);
    server.setStandardOutputFile(m_folder.filePath(name + ".log"));
    server.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    server.start(serverRoot + "/usr/sbin/" + program, arguments);
}

} // namespace wg::test
