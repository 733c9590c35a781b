#include "ui/debugger/Roofline.h"

#include "core/gpu/Attribute.h"
#include "core/run/Devices.h"
#include "ui/charts/ChartView.h"
#include "ui/common/Theme.h"

#include <cmath>

namespace wg::ui {
namespace {

/// Operations a second, with a multiply-add as two. Only data-centre cards have many units for doubles.
double peakOperations(const device::Properties &card, bool isDouble)
{
    const auto clock = card.attributes.find(gpu::attribute::ClockKilohertz);
    const bool isDataCentre = card.capability % 10 == 0 && card.capability >= 60 && card.capability <= 100;
    const double share = !isDouble ? 1 : isDataCentre ? 0.5 : card.capability < 86 ? 1.0 / 32 : 1.0 / 64;
    return clock == card.attributes.end() ? 0 : 2e3 * clock->second * run::cudaCores(card) * share;
}

/// For an axis whose values are logarithms.
void setDecades(ChartView &view, Qt::Orientation orientation, double low, double high)
{
    std::vector<Tick> ticks;
    const int step = int(std::ceil((high - low) / std::max(view.tickRoom(orientation), 1.0)));
    for (int power = int(std::ceil(low)); power <= high; power += step)
        ticks.push_back({double(power), briefText(std::pow(10, power))});
    view.setAxis(orientation, low, high, ticks);
}

} // namespace

void drawRoofline(ChartView &view, const replay::Profile &profile, const device::Properties &card,
                  const run::Timing &kernel)
{
    const bool isDouble = profile.doubleOperations > profile.floatOperations;
    const auto operations = double(isDouble ? profile.doubleOperations : profile.floatOperations);
    const auto bytes = double(profile.touchedBytes);
    const double peak = peakOperations(card, isDouble) / 1e9;
    const double bandwidth = card.peakBytesPerSecond / 1e9;
    if (!card.isGpu || !(kernel.median > 0) || peak <= 0 || bandwidth <= 0)
        return view.setCaption(ChartView::tr("A roofline needs a time from a GPU."));
    const double reached = bytes / kernel.median / 1e6;
    if (operations == 0 || bytes == 0 || double(profile.matrixOperations) > operations)
        return view.setCaption(ChartView::tr("%1 GB/s, %2% of the card's bandwidth. %3")
                                   .arg(briefText(reached, 3), briefText(100 * reached / bandwidth, 2),
                                        profile.matrixOperations > 0
                                            ? ChartView::tr("Tensor cores have a roof of their own.")
                                            : QString()));

    const double speed = operations / kernel.median / 1e6;
    const double intensity = operations / bytes;
    const double roof = std::min(peak, intensity * bandwidth);
    const QPointF point(std::log10(intensity), std::log10(speed));
    const QPointF ridge(std::log10(peak / bandwidth), std::log10(peak));
    const double left = std::min(point.x(), ridge.x() - 1.5) - 0.5;
    const double right = std::max(point.x(), ridge.x()) + 1;
    const QPointF foot(left, left + std::log10(bandwidth));
    setDecades(view, Qt::Horizontal, left, right);
    setDecades(view, Qt::Vertical, std::min(foot.y(), point.y()) - 0.4, std::max(ridge.y(), point.y()) + 0.4);
    view.addPoints({foot, ridge, {right, ridge.y()}}, colors().mutedText, ChartView::Shape::Line);
    view.addPoints({point}, colors().series[0], ChartView::Shape::Dot, 10);
    const QString share =
        (roof < peak ? ChartView::tr("%1% of the memory roof") : ChartView::tr("%1% of the arithmetic roof"))
            .arg(briefText(100 * speed / roof, 2));
    view.addLabel(point, share);
    view.addTarget(
        {point, ChartView::tr("%1 GFLOP/s and %2 GB/s: %3").arg(briefText(speed, 3), briefText(reached, 3), share)});
    view.setCaption((isDouble ? ChartView::tr("Double GFLOP/s against FLOP per byte, on the %1")
                              : ChartView::tr("Float GFLOP/s against FLOP per byte, on the %1"))
                        .arg(QString::fromStdString(card.name)));
    view.addRow({"flop_per_byte", "gflops", "peak_gflops", "peak_gb_per_s"});
    view.addRow({exactText(intensity), exactText(speed), exactText(peak), exactText(bandwidth)});
}

} // namespace wg::ui
