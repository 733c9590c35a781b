#include "ui/charts/TimingPanel.h"

#include "core/run/Report.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"

#include <QBoxLayout>
#include <QStackedLayout>

namespace wg::ui {

struct TimingPanel::Private {
    void draw(ChartView &view) const;
    void showFigures() const;

    QStackedLayout *pages = nullptr;
    ChartView *chart = nullptr;
    Figure *kernelSpeedUp = nullptr;
    Figure *wholeSpeedUp = nullptr;
    Figure *bandwidth = nullptr;
    QBoxLayout *sheet = nullptr;
    run::Timings timings;
    device::Properties device;
};

TimingPanel::TimingPanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>())
{
    setAccessibleName(tr("Timings"));
    Private &d = *m_private;
    QBoxLayout *sheet = d.sheet = makeSheet(Qt::Horizontal);
    sheet->addWidget(d.chart = new ChartView(tr("Timings"), [&d](ChartView &view) { d.draw(view); }), 7);
    auto *figures = new QHBoxLayout;
    for (Figure *figure :
         {d.kernelSpeedUp = new Figure(tr("Speed-up, kernel")), d.wholeSpeedUp = new Figure(tr("With the copies")),
         d.bandwidth = new Figure(tr("Bandwidth"))}) {

        figures->addWidget(figure, 1);
    }
    sheet->addWidget(makeDivider());
    sheet->addLayout(figures, 6);
    followShape(sheet, this);
    d.pages = makePages(
        this, new EmptyState("clock", tr("No timings yet"), tr("Run the kernel to see where the time goes.")), sheet);
}

TimingPanel::~TimingPanel() = default;

void TimingPanel::setReport(const run::Report &report)
{
    if (!report.timings.kernel)
        return;
    Private &d = *m_private;
    d.timings = report.timings;
    d.device = report.device;
    d.chart->redraw();
    d.showFigures();
    d.pages->setCurrentIndex(1);
}

void TimingPanel::clear()
{
    m_private->pages->setCurrentIndex(0);
}

void TimingPanel::Private::draw(ChartView &view) const
{
    struct Row {
        QString name;
        run::Timing timing;
        QString absence;
    };
    const QString noCopy = device.isGpu ? tr("nothing to copy") : tr("none: the CPU device needs no copy");
    const std::array<Row, 4> rows{{{tr("Host"), timings.host, tr("none: no host function ran")},
                                   {tr("Download"), timings.download, noCopy},
                                   {tr("Kernel"), timings.kernel},
                                   {tr("Upload"), timings.upload, noCopy}}};
    const QString name = QString::fromStdString(device.name);
    view.setCaption(device.isGpu ? tr("On %1").arg(name) : tr("On the CPU device: these are not a GPU's times"));

    // One slow sample must not shrink every bar.
    double longest = 1e-6;
    std::vector<Tick> names;
    for (const Row &row : rows) {
        longest = std::max(longest, std::min(row.timing.max, 2 * row.timing.median));
        names.push_back({double(names.size()), row.name});
    }
    view.setAxis(Qt::Horizontal, 0, longest * 1.25, durationTicks(longest * 1.2, view.tickRoom(Qt::Horizontal)));
    view.setAxis(Qt::Vertical, -0.5, 3.5, names, false);

    view.addRow({"stage", "median_ms", "min_ms", "max_ms", "samples", "device"});
    const std::array<QColor, 4> inks{colors().series[1], colors().series[2], colors().series[0], colors().series[2]};
    std::vector<ChartView::Bars> bars;
    for (size_t i = rows.size(); i-- > 0;) {
        const auto [median, min, max, samples] = rows[i].timing;
        const auto y = double(i);
        const double end = std::min(max, longest);
        view.addLabel({end, y}, samples ? durationText(median) : rows[i].absence);
        if (!samples)
            continue;
        bars.push_back({QList<double>(rows.size(), 0), inks[i]});
        bars.back().values[qsizetype(i)] = median;
        view.addSpread({min, y}, {end, y});
        view.addTarget({{median, y},
                        samples == 1 ? tr("%1: %2, measured once").arg(rows[i].name, durationText(median))
                                     : tr("%1: median %2 of %3, from %4 to %5")
                                           .arg(rows[i].name, durationText(median), QString::number(samples),
                                                durationText(min), durationText(max))});
        view.addRow({rows[i].name, exactText(median), exactText(min), exactText(max), QString::number(samples), name});
    }
    view.addBars(Qt::Horizontal, bars);
}

void TimingPanel::Private::showFigures() const
{
    // The CPU device has no speed-up to offer, which leaves the chart more room.
    sheet->setStretch(0, device.isGpu ? 7 : 20);
    const double kernel = timings.kernel.median;
    const auto showSpeedUp = [this](Figure *figure, double milliseconds, const QString &meaning) {
        const double ratio = timings.host.median / milliseconds;
        figure->setVisible(device.isGpu);
        if (!timings.host || milliseconds <= 0)
            figure->set({}, tr("It takes a host function to compare with."));
        else
            figure->set(tr("%1×").arg(figureText(ratio, 2)),
                        ratio < 1 ? tr("The host is faster. %1").arg(meaning) : meaning);
    };
    showSpeedUp(kernelSpeedUp, kernel, tr("Host time over kernel time."));
    showSpeedUp(wholeSpeedUp, timings.upload.median + kernel + timings.download.median,
                tr("Host time over upload, kernel and download."));

    if (kernel <= 0 || timings.kernelBytes == 0)
        return bandwidth->set({});
    const auto speed = [](double bytesPerSecond) {
        const double gigabytes = bytesPerSecond / 1e9;
        return gigabytes < 1 ? tr("%1 MB/s").arg(figureText(gigabytes * 1000))
                             : tr("%1 GB/s").arg(figureText(gigabytes));
    };
    const double achieved = double(timings.kernelBytes) / kernel * 1e3;
    if (device.peakBytesPerSecond <= 0)
        return bandwidth->set(speed(achieved), tr("On the CPU device, counting each buffer once a launch. On a GPU, "
                                                  "the speed-up over the host is shown too."));
    const double share = achieved / device.peakBytesPerSecond;
    const QString remark = share > 1 ? tr("Above the memory's peak of %1: the cache helps, or not all was touched.")
                                           .arg(speed(device.peakBytesPerSecond))
                                     : tr("%1% of the peak of %2, counting each buffer once a launch.")
                                           .arg(briefText(share * 100, 2), speed(device.peakBytesPerSecond));
    bandwidth->set(speed(achieved), remark, share);
}

} // namespace wg::ui
