#include "ui/charts/ErrorCharts.h"

#include "core/buffer/CellName.h"
#include "ui/charts/ChartView.h"
#include "ui/common/Theme.h"

#include <array>

namespace wg::ui {
namespace {

using PointKind = cells::ErrorPoint::Kind;
using Shape = ChartView::Shape;

QString elementName(const run::Buffer &buffer, uint64_t element)
{
    return QString::fromStdString(buffer::cellName(buffer.name, buffer.layout.shape, element));
}

QString kindName(PointKind kind)
{
    return kind == PointKind::Match      ? ErrorCharts::tr("matches")
           : kind == PointKind::Mismatch ? ErrorCharts::tr("wrong")
                                         : ErrorCharts::tr("no value");
}

/// Adds the points with their keys and targets. Those without a value stand at `top`.
void addErrorPoints(ChartView &view, const run::Buffer &buffer, const std::vector<cells::ErrorPoint> &points,
                    double top)
{
    std::array<QList<QPointF>, 3> kinds;
    for (const cells::ErrorPoint &point : points) {
        const QPointF at(point.x, point.kind == PointKind::NoValue ? top : point.y);
        kinds[size_t(point.kind)].append(at);
        const auto valueIn = [&](const run::Values &values) {
            return QString::fromStdString(buffer.view(values).format(point.element));
        };
        const bool isUnset = point.kind == PointKind::NoValue && buffer.view(buffer.device).isPoison(point.element);
        const QString description =
            isUnset ? ErrorCharts::tr("%1: never written").arg(elementName(buffer, point.element))
                    : ErrorCharts::tr("%1: device %2, host %3")
                          .arg(elementName(buffer, point.element), valueIn(buffer.device), valueIn(buffer.host));
        view.addTarget({at, description, point.element});
    }
    const std::array<QColor, 3> inks{colors().series[0], colors().error, colors().series[3]};
    const std::array<Shape, 3> shapes{Shape::Dot, Shape::Triangle, Shape::Square};
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
        view.addPoints(kinds[kind], inks[kind], shapes[kind], kind == 0 ? 4.5 : kinds[kind].size() > 50 ? 6 : 9);
        if (!kinds[kind].empty())
            view.addKey(kindName(PointKind(kind)), inks[kind], shapes[kind]);
    }
}

/// The least distance in a bin: "0", "1", "512", "4K", "16M"
QString binLabel(size_t bin)
{
    if (bin == 0)
        return QStringLiteral("0");
    return QString::number(1 << (bin - 1) % 10) + QStringLiteral(" KMGTPE").mid(qsizetype(bin - 1) / 10, 1).trimmed();
}

} // namespace

void ErrorCharts::draw(ChartView &view, const run::Buffer &buffer, const ErrorsByIndex &errors)
{
    double largest = 0;
    bool lacksValues = false;
    view.addRow({"index", "absolute_error", "result"});
    for (const cells::ErrorPoint &point : errors.points) {
        largest = std::max(largest, point.y);
        lacksValues |= point.kind == PointKind::NoValue;
        view.addRow({QString::number(point.element), point.kind == PointKind::NoValue ? QString() : exactText(point.y),
                     kindName(point.kind)});
    }
    view.setCaption(largest > 0 || lacksValues ? tr("Error by index") : tr("Error by index: all are 0"));

    const auto first = double(errors.first);
    const double last = first + double(errors.count - 1);
    const double margin = std::max(0.5, (last - first) * 0.012);
    view.setAxis(Qt::Horizontal, first - margin, last + margin,
                 roundTicks(first, last, view.tickRoom(Qt::Horizontal), true));
    const double top = largest > 0 ? std::min(largest, 1e307) : 1;
    view.setAxis(Qt::Vertical, -0.06 * top, (lacksValues ? 1.3 : 1.08) * top,
                 roundTicks(0, largest, view.tickRoom(Qt::Vertical)));
    addErrorPoints(view, buffer, errors.points, 1.2 * top);
}

void ErrorCharts::draw(ChartView &view, const run::Buffer &buffer, const cells::Scatter &scatter)
{
    view.setCaption(scatter.points.empty() ? tr("Device against host: no values") : tr("Device against host"));
    if (scatter.points.empty())
        return;
    const auto [low, high] = scatter.range;
    const double margin = low < high ? high / 20 - low / 20 : std::max(1.0, std::abs(low));
    view.setAxis(Qt::Horizontal, low - margin, high + margin);
    view.setAxis(Qt::Vertical, low - margin, high + margin);
    view.addPoints({{low - margin, low - margin}, {high + margin, high + margin}}, colors().mutedText, Shape::Dashes);
    addErrorPoints(view, buffer, scatter.points, 0);
    view.addRow({"index", "host", "device", "result"});
    for (const cells::ErrorPoint &point : scatter.points)
        view.addRow({QString::number(point.element), exactText(point.x), exactText(point.y), kindName(point.kind)});
}

void ErrorCharts::draw(ChartView &view, const run::Buffer &buffer, const cells::UlpHistogram &histogram)
{
    const bool isFloat = buffer::isFloat(buffer.layout.type.components[0].scalar);
    view.setCaption(isFloat ? tr("Cells by ULP error") : tr("Cells by difference"));
    // Heights are logarithmic, so that one wrong cell stands beside millions of right ones.
    const auto height = [](uint64_t count) { return count ? std::log10(double(count)) + 0.5 : 0; };
    ChartView::Bars wrong{{}, colors().error};
    ChartView::Bars right{{}, colors().series[0]};
    double tallest = 1;
    view.addRow({"least_ulp", "most_ulp", "matches", "mismatches"});
    for (size_t i = 0; i < histogram.bins.size(); ++i) {
        const auto [matches, mismatches, element] = histogram.bins[i];
        const uint64_t least = i ? uint64_t{1} << (i - 1) : 0;
        const uint64_t most = i ? 2 * least - 1 : 0;
        const double whole = height(matches + mismatches);
        wrong.values << height(mismatches);
        right.values << whole - height(mismatches);
        tallest = std::max(tallest, whole);
        view.addRow(
            {QString::number(least), QString::number(most), QString::number(matches), QString::number(mismatches)});
        const QString apart = least == most ? countText(least) : tr("%1 to %2").arg(countText(least), countText(most));
        if (whole > 0) {
            view.addTarget({{double(i), whole},
                            tr("%1 apart: %2 match, %3 wrong").arg(apart, countText(matches), countText(mismatches)),
                            element});
        }
    }

    const double limit = std::log2(double(histogram.tolerance) + 1) + 0.5;
    const size_t bins = std::max({histogram.bins.size(), size_t(limit) + 2, size_t{6}});
    std::vector<Tick> across;
    for (size_t bin = 0; bin < bins;
         bin += size_t(std::ceil(double(bins) / std::max(2.0, 1.6 * view.tickRoom(Qt::Horizontal)))))
        across.push_back({double(bin), binLabel(bin)});
    std::vector<Tick> upward;
    for (const Tick &power : roundTicks(0, tallest - 0.5, view.tickRoom(Qt::Vertical), true))
        upward.push_back({power.value + 0.5, countText(uint64_t(std::llround(std::pow(10, power.value))))});
    const double top = tallest * 1.2;
    view.setAxis(Qt::Horizontal, -0.6, double(bins) - 0.4, across, false);
    view.setAxis(Qt::Vertical, 0, top, upward);
    view.addBars(Qt::Vertical, {wrong, right});
    view.addPoints({{limit, 0}, {limit, top}}, colors().text, Shape::Dashes);
    view.addLabel({limit, top * 0.93}, tr("tolerance"));
}

} // namespace wg::ui
