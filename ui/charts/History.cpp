#include "ui/charts/History.h"

#include "ui/charts/ChartView.h"
#include "ui/charts/Outcome.h"
#include "ui/common/Numbers.h"

#include <algorithm>
#include <cmath>

namespace wg::ui {
namespace {

QString firstChange(const QByteArray &before, const QByteArray &after)
{
    if (before == after)
        return History::tr("no edit");
    const qsizetype at = std::ranges::mismatch(after, before).in1 - after.begin();
    const QByteArray head = after.left(at);
    const QByteArray line = after.mid(head.lastIndexOf('\n') + 1, 200).split('\n').front();
    return History::tr("line %1: %2").arg(head.count('\n') + 1).arg(QString::fromUtf8(line).simplified());
}

} // namespace

void History::add(const QByteArray &source, const run::Report &report)
{
    const bool isFirst = m_runs.empty();
    m_runs.push_back({isFirst ? 1 : m_runs.back().number + 1, QTime::currentTime(), source,
                      isFirst ? tr("first run") : firstChange(m_runs.back().source, source),
                      QString::fromStdString(report.device.name), report.status(), report.timings.kernel});
    if (m_runs.size() > mostRuns)
        m_runs.erase(m_runs.begin() + (m_runs.front().number == m_baseline));
}

const History::Run *History::find(int number) const
{
    const auto found = std::ranges::find(m_runs, number, &Run::number);
    return found == m_runs.end() ? nullptr : &*found;
}

QString History::verdict(const Run &run) const
{
    const Run *other = baseline() ? baseline() : find(run.number - 1);
    if (other == &run)
        return tr("baseline");
    if (!other || run.kernel.median <= 0 || other->kernel.median <= 0)
        return {};
    if (other->device != run.device)
        return tr("another device");
    if (const Run *faulty = isSound(run.status) ? other : &run; !isSound(faulty->status))
        return (faulty->status == run::Status::Wrong ? tr("run %1 is wrong") : tr("run %1 did not finish"))
            .arg(faulty->number);
    // A single sample has no spread to tell a gain from noise.
    if (const auto [fewest, most] = std::minmax(run.kernel.samples, other->kernel.samples); fewest < 2)
        return (most < 2 ? tr("%1 → %2, each timed once") : tr("%1 → %2, one timed once"))
            .arg(durationText(other->kernel.median), durationText(run.kernel.median));
    const double ratio = other->kernel.median / run.kernel.median;
    const double factor = std::max(ratio, 1 / ratio);
    const bool overlaps = run.kernel.min <= other->kernel.max && other->kernel.min <= run.kernel.max;
    if (overlaps || factor < 1.02)
        return tr("no clear difference");
    return (ratio > 1 ? tr("%1× faster") : tr("%1× slower")).arg(figureText(factor));
}

} // namespace wg::ui
