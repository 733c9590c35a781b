#include "ui/program/Timeline.h"

#include "core/run/Report.h"

#include <QFileInfo>
#include <QFont>

namespace wg::ui {
namespace {

QString extentInTimeline(Dim3 extent)
{
    if (extent.y * extent.z == 1)
        return QString::number(extent.x);
    return QString("(%1, %2, %3)").arg(extent.x).arg(extent.y).arg(extent.z);
}

} // namespace

void Timeline::setRecording(std::shared_ptr<const program::Recording> recording)
{
    if (recording == m_recording)
        return;
    beginResetModel();
    m_recording = std::move(recording);
    m_rows.clear();
    quint64 launches = 0;
    for (size_t at = 0; m_recording && at < m_recording->steps.size(); ++at) {
        const program::Step &step = m_recording->steps[at];
        launches += step.kind == program::Step::Kind::Launch;
        if (step.line > 0)
            m_rows.push_back({&step, launches});
    }
    endResetModel();
}

QString Timeline::describe(const Row &row) const
{
    using enum program::Step::Kind;
    const program::Step &step = *row.step;
    if (step.kind == Launch) {
        return tr("Launch %1: %2<<<%3, %4>>>")
            .arg(QString::number(row.launches - 1), QString::fromStdString(step.kernel),
                 extentInTimeline(step.launch.grid), extentInTimeline(step.launch.block));
    }
    const auto nameOf = [&](const program::Region &region) {
        return QString::fromStdString(m_recording->allocations.at(region.allocation).name);
    };
    const QString size = QString::fromStdString(run::formatBytes(step.bytes * step.rows));
    switch (step.kind) {
    case Allocate: return tr("Allocate %1, %2").arg(nameOf(step.target), size);
    case Upload: return tr("Copy %1 from the host to %2").arg(size, nameOf(step.target));
    case Download: return tr("Copy %1 from %2 to the host").arg(size, nameOf(step.target));
    case Copy: return tr("Copy %1 from %2 to %3").arg(size, nameOf(step.source), nameOf(step.target));
    case Fill: return tr("Set %1 of %2 to %3").arg(size, nameOf(step.target), QString::number(step.value));
    default: return tr("Free %1").arg(nameOf(step.target));
    }
}

QVariant Timeline::data(const QModelIndex &index, int role) const
{
    const Row &row = m_rows.at(index.row());
    const program::Step &step = *row.step;
    if (role == Qt::FontRole && step.kind == program::Step::Kind::Launch) {
        QFont font;
        font.setBold(true);
        return font;
    }
    if (role != Qt::DisplayRole)
        return {};
    if (index.column() == 0)
        return describe(row);
    if (index.column() == 1)
        return (step.file.empty() ? QString() : QFileInfo(QString::fromStdString(step.file)).fileName() + ':') +
               QString::number(step.line);
    return step.milliseconds > 0 ? QString::fromStdString(run::formatDuration(step.milliseconds)) : QString();
}

QVariant Timeline::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return section == 0 ? tr("Step") : section == 1 ? tr("Line") : tr("Time");
}

} // namespace wg::ui
