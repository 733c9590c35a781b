// Times the inspector on a 5000×5000 result behind a real sshd and a slow link:
// bench_remote [DELAY_MS MEGABITS_PER_SECOND]. The delay is that of each direction.

#include "core/worker/Client.h"
#include "tests/remote/cluster/Cluster.h"
#include "tests/support/Waiting.h"
#include "tests/support/Widgets.h"
#include "ui/common/Theme.h"
#include "ui/inspector/Pane.h"

#include <QApplication>
#include <QElapsedTimer>

#include <condition_variable>
#include <deque>
#include <thread>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

namespace {

using namespace wg;
using Clock = std::chrono::steady_clock;

/// Every cell is wrong by a random amount, which is the picture that compresses least.
constexpr const char *noisyLab = R"(//@ buffer float a[5000][5000] = randn(1)
//@ buffer float b[5000][5000]
//@ launch k<<<dim3(20, 5000), 250>>>(b, a)
//@ expect b[y][x] = 2 * a[y][x]
__global__ void k(float *b, const float *a)
{
    int at = blockIdx.y * 5000 + blockIdx.x * 250 + threadIdx.x;
    b[at] = 3 * a[at];
})";

/// Copies one direction of the link, until it ends.
[[noreturn]] void carry(int from, int to, double delayMilliseconds, double megabits)
{
    const auto seconds = [](double count) {
        return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(count));
    };
    std::mutex mutex;
    std::condition_variable filled;
    std::deque<std::pair<Clock::time_point, std::string>> wire;
    std::thread([&] {
        for (Clock::time_point sent;;) {
            std::string bytes(8192, '\0');
            bytes.resize(std::max<ssize_t>(0, read(from, bytes.data(), bytes.size())));
            sent = std::max(sent, Clock::now()) + seconds(double(bytes.size()) * 8 / megabits / 1e6);
            const std::lock_guard lock(mutex);
            wire.emplace_back(sent + seconds(delayMilliseconds / 1000), bytes);
            filled.notify_one();
            if (bytes.empty())
                return;
        }
    }).detach();
    for (;;) {
        std::unique_lock lock(mutex);
        filled.wait(lock, [&] { return !wire.empty(); });
        const auto [arrival, bytes] = wire.front();
        wire.pop_front();
        lock.unlock();
        std::this_thread::sleep_until(arrival);
        if (bytes.empty() || write(to, bytes.data(), bytes.size()) < 0)
            _exit(0);
    }
}

/// As ssh's ProxyCommand.
[[noreturn]] void relay(uint16_t port, double delayMilliseconds, double megabits)
{
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const int on = 1;
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(server, reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0)
        _exit(1);
    std::thread(carry, STDIN_FILENO, server, delayMilliseconds, megabits).detach();
    carry(server, STDOUT_FILENO, delayMilliseconds, megabits);
}

struct Figures {
    const test::Cluster &cluster;
    std::vector<double> milliseconds;
    uint64_t bytes = 0;
    double longestStall = 0; ///< From the start of a step to its first frame.

    /// Until the panel has painted all that it shows.
    void time(QWidget &panel, const std::function<void()> &start)
    {
        const uint64_t before = cluster.bytesCarried();
        QElapsedTimer timer;
        timer.start();
        start();
        panel.repaint();
        longestStall = std::max(longestStall, double(timer.nsecsElapsed()) / 1e6);
        for (; ui::Job::isAnyRunning(); panel.repaint()) {
            while (ui::Job::isAnyRunning())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        milliseconds.push_back(double(timer.nsecsElapsed()) / 1e6);
        bytes = cluster.bytesCarried() - before;
    }

    void print(const char *name, double extra = 0)
    {
        std::ranges::sort(milliseconds);
        std::printf("%-14s median %4.0f ms, worst %4.0f ms, %4.0f kB, first frame within %.0f ms\n", name,
                    milliseconds[milliseconds.size() / 2] + extra, milliseconds.back() + extra, double(bytes) / 1000,
                    longestStall);
    }
};

} // namespace

int main(int argc, char **argv)
{
    if (argc == 5 && argv[1] == std::string_view("relay"))
        relay(std::stoi(argv[2]), std::stod(argv[3]), std::stod(argv[4]));
    const double delay = argc > 2 ? std::stod(argv[1]) : 50;
    const double megabits = argc > 2 ? std::stod(argv[2]) : 20;
    test::Cluster::isolate();
    if (!test::Cluster::obstacle().isEmpty()) {
        std::puts(qPrintable(test::Cluster::obstacle()));
        return 1;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    ui::Theme::instance().apply(ui::Theme::Mode::Light);

    const test::Cluster cluster;
    worker::Client client;
    const QString proxy =
        QString(R"("-oProxyCommand=%1 relay %p %2 %3" lab)")
            .arg(QCoreApplication::applicationFilePath(), QString::number(delay), QString::number(megabits));
    client.setRemote({.name = "lab", .command = cluster.ssh(proxy), .usesTerminal = false});
    ui::InspectorPanel panel;
    test::present(panel, {760, 800});

    Figures picture{cluster};
    Figures zoom{cluster};
    Figures cell{cluster};
    for (int round = 0; round < 5; ++round) {
        panel.clear();
        client.run({.source = noisyLab, .checks = run::Checks::Off});
        const run::Report report = test::awaitSignal(client, &worker::Client::finished);
        if (report.status() != run::Status::Wrong) {
            std::puts(report.verdict().c_str());
            return 1;
        }
        picture.time(panel, [&] { panel.setReport(report); });
        cell.time(panel, [&] { panel.showCell("b", 12'502'500); });
        zoom.time(panel, [&] { test::widget<ui::Pane>(panel)->view()->zoom(4); });
    }
    std::printf("%g ms each way, %g Mbit/s\n", delay, megabits);
    picture.print("first picture", delay); // The report itself had to cross first.
    cell.print("a cell");
    zoom.print("zoom by 4");
}
