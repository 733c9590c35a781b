// Edits and runs in one window, kills its workers at random, and watches what it holds: bench_soak [ROUNDS [SEED]]
// It fails if any text is lost, or if a run that nobody disturbed has the wrong outcome.

#include "tests/support/System.h"
#include "tests/support/Waiting.h"
#include "tests/window/Driver.h"
#include "tests/window/Labs.h"
#include "ui/inspector/InspectorPanel.h"

#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSignalSpy>
#include <fmt/core.h>

#include <csignal>
#include <malloc.h>
#include <random>

namespace {

using namespace wg;
using run::Status;

QByteArray readAll(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

double residentMebibytes(qint64 process)
{
    const QByteArray status = readAll(QStringLiteral("/proc/%1/status").arg(process));
    const qsizetype at = status.indexOf("VmRSS:");
    return at < 0 ? 0 : status.mid(at, 40).simplified().split(' ').value(1).toDouble() / 1024;
}

qsizetype entriesIn(const char *folder)
{
    return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size();
}

/// A lab, with its text as it should be. The kernel's line ends in `tail`, which each edit replaces.
struct Lab {
    QString name;
    QByteArray head;
    QByteArray tail = " + 0 * 0;";
    ui::Page *page = nullptr;

    QByteArray text() const { return head + tail + "\n}\n"; }
};

Lab labFrom(const QString &name, const QByteArray &source)
{
    return {name, source.left(source.lastIndexOf(';'))};
}

class Soak : test::Driver
{
public:
    explicit Soak(unsigned seed) : m_random(seed)
    {
        QStringList paths;
        for (const Lab &lab : m_labs)
            paths << write(lab.name, lab.text());
        start(paths);
        for (size_t index = 0; index < m_labs.size(); ++index)
            m_labs[index].page = window->workspace().pages()[qsizetype(index)];
    }

    void play(int round)
    {
        Lab &lab = m_labs[below(4) == 0 ? m_current = below(m_labs.size()) : m_current];
        const QList<QDockWidget *> &docks = window->docks().all();
        ui::Docks::bringForward(docks[qsizetype(below(docks.size()))]->widget());
        window->workspace().setCurrent(lab.page);

        const Status expected = edit(lab, round);
        const bool isDisturbed = below(3) == 0;
        QSignalSpy finished(&window->runner(), &ui::Runner::finished);
        press(Qt::Key_F5);
        if (isDisturbed) {
            test::pause(int(below(60)));
            killAWorker();
        }
        if (finished.isEmpty() && !finished.wait(120'000))
            throw std::runtime_error("a run never ended");
        if (report().status() != expected) {
            if (!isDisturbed)
                throw std::runtime_error("an undisturbed run gave: " + report().verdict());
            ++m_lostRuns;
        }
        lookAround(lab);
        if (text() != lab.text().toStdString())
            throw std::runtime_error("the editor lost text");
    }

    /// Compares like with like: each lab has just run, and lost workers have been replaced.
    void printRow(int round)
    {
        for (Lab &lab : m_labs) {
            window->workspace().setCurrent(lab.page);
            run();
        }
        test::pause(1000);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        checkStoredText();
        const QList<qint64> workers = test::childProcesses();
        double workerMemory = 0;
        for (const qint64 worker : workers)
            workerMemory += residentMebibytes(worker);
        fmt::print("{:6} {:6} {:10} {:11.1f} {:9.1f} {:12.0f} {:8} {:9} {:8} {:8} {:10}\n", round, m_kills, m_lostRuns,
                   residentMebibytes(QCoreApplication::applicationPid()), double(mallinfo2().uordblks) / (1 << 20),
                   workerMemory, entriesIn("/proc/self/fd"), readAll("/proc/self/maps").count("memfd:"),
                   entriesIn("/proc/self/task"), QApplication::allWidgets().size(), workers.size());
        std::fflush(stdout);
    }

private:
    size_t below(size_t count) { return m_random() % count; }

    /// Every text is new, so that no cache answers.
    Status edit(Lab &lab, int round)
    {
        const size_t kind = below(5);
        const QByteArray term = kind == 0 ? " + undefined" : kind == 1 ? " + " : " + 0 * ";
        const QByteArray tail = term + QByteArray::number(round) + ';';
        retype(lab.tail.toStdString(), tail);
        lab.tail = tail;
        return kind == 0 ? Status::Error : kind == 1 ? Status::Wrong : Status::Pass;
    }

    void killAWorker()
    {
        if (const QList<qint64> workers = test::childProcesses(); !workers.empty())
            m_kills += kill(pid_t(workers[qsizetype(below(workers.size()))]), SIGKILL) == 0;
    }

    void lookAround(Lab &lab)
    {
        const size_t choice = below(20);
        if (choice < 4) {
            window->panels().inspector->goToMismatch(1);
        } else if (choice == 4) {
            window->debugging().startDebugging();
        } else if (choice == 5) {
            window->panels().inspector->showAfterLaunches(1);
        } else if (choice == 6) {
            ui::Workspace &workspace = window->workspace();
            if (!workspace.save(*lab.page) || !workspace.closePage(*lab.page))
                throw std::runtime_error("a file could not be saved");
            lab.page = workspace.open(path(lab.name));
        }
        test::pause(choice < 6 ? 100 : 0);
    }

    /// What a crash would leave: each text is in its file, or else in a copy for recovery.
    void checkStoredText() const
    {
        QByteArrayList stored;
        for (const QFileInfo &copy : QDir(path("storage/recovery")).entryInfoList({"*.json"}))
            stored << QByteArray::fromBase64(
                QJsonDocument::fromJson(readAll(copy.filePath()))["text"].toString().toLatin1());
        for (const Lab &lab : m_labs) {
            if (read(lab.name) != lab.text() && !stored.contains(lab.text()))
                throw std::runtime_error("a crash would lose text");
        }
    }

    std::vector<Lab> m_labs{
        labFrom("multiply.cu", test::multiplyLab),
        labFrom("matrix.cu", test::changed(test::doublingLab, "n = 5", "n = 300")),
        labFrom("repeat.cu", test::changed(test::changed(test::multiplyLab, "//@ launch", "//@ repeat 3\n//@ launch"),
                                           "//@ expect", "//@ end\n//@ expect"))};
    std::mt19937 m_random;
    size_t m_current = 0;
    int m_kills = 0;
    int m_lostRuns = 0;
};

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    const int rounds = QApplication::arguments().value(1, "1000").toInt();
    int round = 0;
    try {
        Soak soak(QApplication::arguments().value(2, "1").toUInt());
        fmt::print(" round  kills  runs lost  window MiB  heap MiB  workers MiB  handles  mappings  threads  widgets  "
                   "processes\n");
        while (round < rounds) {
            soak.play(++round);
            if (round % std::max(1, rounds / 10) == 0)
                soak.printRow(round);
        }
    } catch (const std::exception &error) {
        fmt::print(stderr, "In round {}, {}\n", round, error.what());
        return 1;
    }
}
