#include "ui/charts/SweepChart.h"

#include "core/cells/Range.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Outcome.h"
#include "ui/common/Theme.h"

#include <QCoreApplication>

namespace wg::ui {
namespace {

/// Where the text is in the list, to which it is added if it is new.
qsizetype placeIn(QStringList &list, const QString &text)
{
    if (!list.contains(text))
        list << text;
    return list.indexOf(text);
}

QString settingsWithout(const run::SweepReport &sweep, const run::SweepPoint &point, size_t skipped)
{
    QStringList parts;
    for (size_t i = 0; i < sweep.parameters.size(); ++i) {
        if (i != skipped)
            parts << QString::fromStdString(sweep.parameters[i] + " = " + point.values[i]);
    }
    return parts.join(QStringLiteral(", "));
}

void addSweepRows(ChartView &view, const run::SweepReport &sweep)
{
    const auto texts = [](const std::vector<std::string> &strings) {
        QStringList list;
        for (const std::string &string : strings)
            list << QString::fromStdString(string);
        return list;
    };
    view.addRow(texts(sweep.parameters) + QStringList{"result", "median_ms", "min_ms", "max_ms", "device", "problem"});
    for (const run::SweepPoint &point : sweep.points) {
        const run::Timing &time = point.timings.kernel;
        const auto text = [&](double milliseconds) { return time ? exactText(milliseconds) : QString(); };
        view.addRow(texts(point.values) +
                    QStringList{statusText(point.status), text(time.median), text(time.min), text(time.max)} +
                    texts({sweep.device.name, point.problem}));
    }
}

/// Points that differ in one parameter alone.
struct Rivals {
    QString sharedSettings;
    cells::Range bytes;
    const run::SweepPoint *fastest = nullptr;
};

std::vector<Rivals> rivalsIn(const run::SweepReport &sweep, size_t parameter)
{
    QStringList names;
    std::vector<Rivals> groups;
    for (const run::SweepPoint &point : sweep.points) {
        const QString name = settingsWithout(sweep, point, parameter);
        const auto place = size_t(placeIn(names, name));
        groups.resize(names.size());
        Rivals &group = groups[place];
        group.sharedSettings = name;
        if (point.timings.kernelBytes > 0)
            group.bytes.add(double(point.timings.kernelBytes));
        if (isSound(point.status) && point.timings.kernel &&
            (!group.fastest || point.timings.kernel.median < group.fastest->timings.kernel.median))
            group.fastest = &point;
    }
    return groups;
}

bool differInSize(const Rivals &group)
{
    // The margin lets a block size through that only sizes a buffer of partial results.
    return !group.bytes.isEmpty() && group.bytes.high > 1.1 * group.bytes.low;
}

} // namespace

QString fastestText(const run::SweepReport &sweep, size_t across)
{
    for (size_t i = 0; i < sweep.parameters.size(); ++i) {
        const size_t parameter = (across + i) % sweep.parameters.size();
        const std::vector<Rivals> groups = rivalsIn(sweep, parameter);
        if (groups.size() == sweep.points.size() || std::ranges::count(sweep.sizes, sweep.parameters[parameter]) > 0 ||
            std::ranges::any_of(groups, differInSize))
            continue;
        QStringList winners;
        for (const Rivals &group : groups) {
            if (!group.fastest)
                continue;
            const QString value =
                QString::fromStdString(sweep.parameters[parameter] + " = " + group.fastest->values[parameter]);
            winners << (group.sharedSettings.isEmpty()
                            ? QCoreApplication::translate("SweepChart", "%1, in %2")
                                  .arg(value, durationText(group.fastest->timings.kernel.median))
                            : QCoreApplication::translate("SweepChart", "%1 for %2").arg(value, group.sharedSettings));
        }
        if (!winners.empty())
            return QCoreApplication::translate("SweepChart", "Fastest: %1").arg(winners.join(QStringLiteral("; ")));
    }
    return {};
}

QString settingsText(const run::SweepReport &sweep, const run::SweepPoint &point)
{
    return settingsWithout(sweep, point, sweep.parameters.size());
}

void drawSweep(ChartView &view, const run::SweepReport &sweep, size_t across)
{
    if (sweep.points.empty() || across >= sweep.parameters.size())
        return;
    addSweepRows(view, sweep);
    cells::Range times;
    for (const run::SweepPoint &point : sweep.points) {
        if (point.timings.kernel.median > 0)
            times.add(point.timings.kernel.median);
    }
    times = times.isEmpty() ? cells::Range{1, 1} : times;
    // A sweep over the problem's size spans orders of magnitude.
    const bool isLogarithmic = times.high > 30 * times.low;
    const double bottom = isLogarithmic ? std::floor(std::log10(times.low)) : 0;
    const double top = isLogarithmic ? std::log10(times.high) + 0.2 : times.high * 1.15;
    const auto height = [&](double time) { return std::clamp(isLogarithmic ? std::log10(time) : time, bottom, top); };

    QStringList columns;
    QStringList lineNames;
    std::vector<QList<QPointF>> lines;
    QList<QPointF> wrong;
    QList<QPointF> failed;
    for (size_t i = 0; i < sweep.points.size(); ++i) {
        const run::SweepPoint &point = sweep.points[i];
        const run::Timing &time = point.timings.kernel;
        const auto x = double(placeIn(columns, QString::fromStdString(point.values[across])));
        const auto line = size_t(placeIn(lineNames, settingsWithout(sweep, point, across)));
        lines.resize(lineNames.size());
        const QPointF at(x, time ? height(time.median) : bottom + (top - bottom) * 0.05);
        (!time ? failed : point.status == run::Status::Wrong ? wrong : lines[line]) << at;
        if (time)
            view.addSpread({x, height(time.min)}, {x, height(time.max)});
        const QString outcome = (time ? durationText(time.median) + ", " : QString()) + statusText(point.status);
        view.addTarget({at, settingsText(sweep, point) + ": " + outcome, i});
    }

    const QString parameter = QString::fromStdString(sweep.parameters[across]);
    view.setCaption(sweep.device.isGpu
                        ? QCoreApplication::translate("SweepChart", "Kernel time against %1").arg(parameter)
                        : QCoreApplication::translate("SweepChart", "CPU device time against %1").arg(parameter));
    std::vector<Tick> values;
    for (const QString &column : columns)
        values.push_back({double(values.size()), column});
    std::vector<Tick> scale = isLogarithmic ? roundTicks(bottom, top, view.tickRoom(Qt::Vertical) + 1, true)
                                            : durationTicks(top, view.tickRoom(Qt::Vertical));
    for (Tick &tick : scale)
        tick.label = isLogarithmic ? durationText(std::pow(10, tick.value)) : tick.label;
    view.setAxis(Qt::Horizontal, -0.4, double(columns.size()) - 0.6, values, false);
    view.setAxis(Qt::Vertical, bottom, top, scale);

    for (size_t line = 0; line < lines.size(); ++line) {
        const QColor color = colors().series[line % (colors().series.size() - 1)];
        view.addPoints(lines[line], color, ChartView::Shape::Line);
        view.addPoints(lines[line], color, ChartView::Shape::Dot);
        if (lines.size() > 1)
            view.addKey(lineNames[qsizetype(line)], color, ChartView::Shape::Line);
    }
    view.addPoints(wrong, colors().error, ChartView::Shape::Triangle, 11);
    view.addPoints(failed, colors().mutedText, ChartView::Shape::Square);
    if (!wrong.empty())
        view.addKey(statusText(run::Status::Wrong), colors().error, ChartView::Shape::Triangle);
    if (!failed.empty())
        view.addKey(statusText(run::Status::Error), colors().mutedText, ChartView::Shape::Square);
}

} // namespace wg::ui
