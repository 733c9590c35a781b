#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <list>

namespace wg::test {

/// A real sshd and, if asked, a real Slurm with one node that runs one job at a time. The keys are made for the
/// occasion, and the servers end with this object or with this process.
///
/// Over ssh, `lab` lets in by key, `guarded` by password, and `stranger` has a host key that is not known yet. Each has
/// a banner, and a login script that prints.
class Cluster
{
public:
    static constexpr const char *password = "correct horse";

    /// Call it first in main(), before there are threads. It unpacks the servers, and gives this process a network of
    /// its own, with loopback alone, and an account of its own.
    static void isolate();
    /// Why there can be no cluster here; empty if there can.
    static QString obstacle();

    /// These throw std::runtime_error with the server's log.
    Cluster();
    void startSlurm();
    ~Cluster();

    /// "ssh -F ... HOST"
    QString ssh(const QString &host = "lab") const;
    /// A folder that is the far side's TMPDIR.
    QString temporaryFolder() const { return m_folder.filePath("tmp"); }
    /// Over the network since it started, both ways.
    uint64_t bytesCarried() const;
    int loginCount() const;
    int failedLoginCount() const;
    /// The states of Slurm's jobs, such as "RUNNING".
    QStringList jobs() const;
    /// Keeps the node busy until cancelJobs() is called with that name.
    void occupyNode(const QString &name);
    void cancelJobs(const QString &name) const;
    /// The processes of the far side whose command line has these words.
    QList<qint64> farProcesses(const QByteArray &words) const;
    /// Sends the signal to the ssh clients that this process has started for this cluster.
    void signalClients(int signal) const;

private:
    void write(const QString &name, const QString &text) const;
    QString log(const QString &name) const;
    QString call(const QString &program, const QStringList &arguments) const;
    void startServer(const QString &name, const QString &program, const QStringList &arguments);

    QTemporaryDir m_folder;
    QProcessEnvironment m_environment;
    std::list<QProcess> m_servers;
    uint64_t m_bytesBefore = 0;
};

} // namespace wg::test
