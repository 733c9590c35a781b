#include "ui/debugger/WarpTable.h"

#include "ui/common/Theme.h"

#include <QHeaderView>

namespace wg::ui {
namespace {

QString stateText(const replay::WarpLane &lane)
{
    using enum replay::WarpLane::State;
    switch (lane.state) {
    case Active: return WarpTable::tr("active");
    case Inactive: return WarpTable::tr("inactive");
    case Waiting: return WarpTable::tr("barrier %1").arg(lane.line);
    case Exited: return WarpTable::tr("exited");
    }
    return {};
}

} // namespace

WarpTable::WarpTable()
{
    setAccessibleName(tr("Warp"));
    setToolTip(tr("The lanes of the warp. Double-click one, or press Enter, to step its thread."));
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    connect(this, &QTableWidget::activated, this,
            [this](const QModelIndex &index) { emit threadActivated(m_threads[index.column()]); });
}

void WarpTable::setStop(const replay::Stop &stop)
{
    QStringList rows{tr("lane is")};
    for (const std::string &name : stop.warpColumns)
        rows << QString::fromStdString(name);
    setRowCount(int(rows.size()));
    setColumnCount(int(stop.warp.size()));
    setVerticalHeaderLabels(rows);

    const Colors &c = colors();
    QStringList headings;
    QString longest = tr("barrier 00");
    int ownLane = 0;
    m_threads.clear();
    for (const replay::WarpLane &lane : stop.warp) {
        const auto column = int(m_threads.size());
        const bool isOwn = lane.thread == stop.thread.id.thread;
        const bool isActive = lane.state == replay::WarpLane::State::Active;
        const bool isWaiting = lane.state == replay::WarpLane::State::Waiting;
        ownLane = isOwn ? column : ownLane;
        m_threads.push_back(lane.thread);
        headings << (isOwn ? QStringLiteral("▸ ") : QString()) +
                        QString::fromStdString(describePosition(lane.thread, stop.launch.block));
        for (int row = 0; row < rows.size(); ++row) {
            if (!item(row, column))
                setItem(row, column, new QTableWidgetItem);
            QTableWidgetItem *cell = item(row, column);
            const QString text = row == 0 ? stateText(lane) : QString::fromStdString(lane.values[row - 1]);
            cell->setText(text);
            cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            cell->setForeground(text == QStringLiteral("unset") ? c.warning
                                : isActive && row > 0           ? c.text
                                                                : c.mutedText);
            cell->setBackground(isOwn       ? c.tint(c.accent)
                                : isWaiting ? c.tint(c.warning)
                                : isActive  ? c.base
                                            : c.tint(c.text, 0.07));
            longest = text.size() > longest.size() ? text : longest;
        }
    }
    setHorizontalHeaderLabels(headings);
    const int width = std::min(fontMetrics().horizontalAdvance(longest) + 12, 150);
    const bool hasResized = width != horizontalHeader()->defaultSectionSize();
    horizontalHeader()->setDefaultSectionSize(width);
    if (std::exchange(m_ownLane, ownLane) != ownLane || hasResized) {
        doItemsLayout();
        scrollTo(model()->index(std::max(rowAt(0), 0), ownLane), PositionAtCenter);
    }
}

} // namespace wg::ui
