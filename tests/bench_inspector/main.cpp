// Times the inspector and the error charts on large buffers: bench_inspector [WIDTH HEIGHT]

#include "core/buffer/Fill.h"
#include "tests/support/Reports.h"
#include "tests/support/Widgets.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/common/Theme.h"
#include "ui/inspector/Pane.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTableView>
#include <QTest>
#include <QTimer>

#include <cstdio>

namespace {

using namespace wg;

double elapsed(const QElapsedTimer &timer)
{
    return double(timer.nsecsElapsed()) / 1e6;
}

struct Wait {
    double total = 0;
    double stall = 0; ///< The longest that the window's thread was busy in one go.
};

Wait timeUntil(const std::function<void()> &start, const std::function<bool()> &isDone)
{
    Wait wait;
    QElapsedTimer whole;
    QElapsedTimer busy;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&] {
        wait.stall = std::max(wait.stall, elapsed(busy));
        busy.start();
    });
    pulse.start(1);
    whole.start();
    busy.start();
    start();
    while (!isDone())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
    return {elapsed(whole), std::max(wait.stall, elapsed(busy))};
}

/// Each frame is an event and the painting that follows from it.
void printFrames(const char *name, int count, const std::function<void(int)> &act)
{
    std::vector<double> frames;
    for (int frame = 0; frame < count; ++frame) {
        QElapsedTimer timer;
        timer.start();
        act(frame);
        QCoreApplication::processEvents();
        frames.push_back(elapsed(timer));
    }
    std::ranges::sort(frames);
    std::printf("  %s %4.1f / %4.1f", name, frames[frames.size() / 2], frames.back());
}

void turnWheel(QWidget *widget, int angle)
{
    const QPointF at(widget->width() * 0.4, widget->height() * 0.55);
    QWheelEvent event(at, widget->mapToGlobal(at), {}, {0, angle}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(widget, &event);
}

void timeMoves(ui::PlaneView *view)
{
    if (const auto *table = view->findChild<QTableView *>())
        return printFrames("scroll", 40, [table](int) { turnWheel(table->viewport(), -1200); });
    printFrames("zoom", 48, [view](int frame) { turnWheel(view, frame < 24 ? 120 : -120); });
    turnWheel(view, 720);
    QTest::mousePress(view, Qt::LeftButton);
    printFrames("scroll", 40,
                [view](int frame) { QTest::mouseMove(view, view->rect().center() - QPoint(24, 16) * (frame + 1)); });
    QTest::mouseRelease(view, Qt::LeftButton);
}

/// Random floats. The bytes are mapped afresh, as they are when they come from a worker.
struct Sample {
    Sample(const buffer::Shape &shape, bool isAllWrong)
        : layout(test::layoutOf("float", shape)), device(layout.bytes()), host(layout.bytes())
    {
        buffer::fill(layout, host.data(), {.kind = buffer::Fill::Kind::Randn, .seed = 1});
        buffer::fill(layout, device.data(), {.kind = buffer::Fill::Kind::Randn, .seed = isAllWrong ? 2u : 1u});
        buffer::store(buffer::Scalar::F32, device.data() + layout.count() / 3 * sizeof(float), double(NAN));
        diff = buffer::compare({layout, device.data()}, {layout, host.data()});
    }

    run::Report report() const
    {
        const auto mapped = [](const os::Memory &bytes) {
            return std::make_shared<os::Memory>(bytes.handle(), bytes.size());
        };
        return test::makeReport(
            {{.name = "b", .layout = layout, .device = mapped(device), .host = mapped(host), .diff = diff}});
    }

    buffer::Layout layout;
    os::Memory device;
    os::Memory host;
    buffer::Diff diff;
};

void timeInspector(const Sample &sample, const char *kind, QSize size)
{
    ui::InspectorPanel panel;
    test::present(panel, size);
    panel.setReport(test::makeReport(
        {test::makeBuffer("b", test::layoutOf("float", {4}), test::counting({{1, 0}}), test::counting())}));
    test::clickButton(panel, kind);
    QCoreApplication::processEvents();
    const auto *pane = test::widget<ui::Pane>(panel);
    Wait slowest;
    for (int run = 0; run < 3; ++run) {
        const run::Report report = sample.report();
        const Wait wait = timeUntil([&] { panel.setReport(report); },
                                    [&] { return pane->view()->plane().buffer().device == report.buffers[0].device; });
        slowest = {std::max(slowest.total, wait.total), std::max(slowest.stall, wait.stall)};
    }
    std::printf("  %-12s first picture %4.0f  stall %4.1f", kind, slowest.total, slowest.stall);
    if (kind != std::string_view("Histogram"))
        timeMoves(pane->view());
    std::printf("\n");
}

void timeCharts(const Sample &sample)
{
    ui::ErrorPanel panel;
    test::present(panel, {1070, 200});
    const auto *last = test::widget<ui::ChartView>(panel, "ULP histogram");
    const Wait wait = timeUntil([&] { panel.setReport(sample.report()); }, [last] { return !last->targets().empty(); });
    std::printf("  %-12s all three     %4.0f  stall %4.1f\n", "Error charts", wait.total, wait.stall);
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    ui::Theme::instance().apply(ui::Theme::Mode::Light);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    const QSize size = argc > 2 ? QSize(std::atoi(argv[1]), std::atoi(argv[2])) : QSize(800, 600);
    std::printf("Milliseconds at %d x %d. Pictures and stalls: the worst of three runs. Frames: median / worst.\n",
                size.width(), size.height());
    for (const buffer::Shape &shape : {buffer::Shape{5000, 5000}, {33'553'921}, {8'000'000, 4}}) {
        for (const bool isAllWrong : {false, true}) {
            std::printf("float%s, %s wrong\n", buffer::subscripts(shape).c_str(), isAllWrong ? "all" : "one");
            const Sample sample(shape, isAllWrong);
            for (const char *kind : {"Heat map", "Table", "Image", "Line plot", "Histogram"})
                timeInspector(sample, kind, size);
            timeCharts(sample);
        }
    }
}
