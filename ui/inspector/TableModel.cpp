#include "ui/inspector/TableModel.h"

#include "ui/common/Widgets.h"
#include "ui/inspector/CellText.h"

namespace wg::ui {

void TableModel::show(std::shared_ptr<const cells::Overview> overview, buffer::Notation notation, uint64_t column,
                      uint64_t row)
{
    m_fetching.cancel();
    beginResetModel();
    m_overview = std::move(overview);
    m_notation = notation;
    m_page = {};
    if (m_overview) {
        const cells::Plane &plane = m_overview->plane();
        m_page.width = std::min(pageSide, plane.columns());
        m_page.height = std::min(pageSide, plane.rows());
        m_page.x = std::min(column - std::min(column, pageSide / 2), plane.columns() - m_page.width);
        m_page.y = std::min(row - std::min(row, pageSide / 2), plane.rows() - m_page.height);
    }
    endResetModel();
}

uint64_t TableModel::positionOf(const QModelIndex &index) const
{
    return (m_page.y + index.row()) * m_overview->plane().columns() + m_page.x + index.column();
}

QModelIndex TableModel::indexOf(uint64_t position) const
{
    const uint64_t row = position / m_overview->plane().columns() - m_page.y;
    const uint64_t column = position % m_overview->plane().columns() - m_page.x;
    return row < m_page.height && column < m_page.width ? index(int(row), int(column)) : QModelIndex();
}

void TableModel::fetchAround(uint64_t position) const
{
    constexpr uint64_t reachAcross = 24;
    constexpr uint64_t reachDown = 64;
    if (m_fetching.isRunning())
        return;
    const cells::Plane &plane = m_overview->plane();
    const uint64_t column = position % plane.columns();
    const uint64_t row = position / plane.columns();
    cells::Rect rect{column - std::min(column, reachAcross), row - std::min(row, reachDown)};
    rect.width = std::min(column + reachAcross, plane.columns()) - rect.x;
    rect.height = std::min(row + reachDown, plane.rows()) - rect.y;
    m_fetching.start(
        [plane, rect](const std::stop_token &stop) {
            plane.fetch(rect, stop);
            return true;
        },
        [this](bool) { emit fetched(); });
}

QVariant TableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || positionOf(index) >= m_overview->plane().size())
        return {};
    const cells::Plane &plane = m_overview->plane();
    const uint64_t position = positionOf(index);
    if (!plane.isAtHand(position)) {
        fetchAround(position);
        return role == Qt::DisplayRole ? QStringLiteral("…") : QVariant();
    }
    const auto description = [&] { return CellText::describe(*plane.subject(), plane.cellAt(position), m_notation); };
    switch (role) {
    case Qt::DisplayRole:
        return plane.marksAt(position) & cells::NeverWritten ? tr("unset")
                                                             : CellText::value(plane, position, m_notation);
    case MarksRole: return plane.marksAt(position);
    case Qt::ToolTipRole: return plainToolTip(description());
    case Qt::AccessibleTextRole: return description();
    default: return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool isRow = orientation == Qt::Vertical;
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || section < 0 || section >= (isRow ? rowCount() : columnCount()))
        return {};
    return isRow ? CellText::rowLabel(m_overview->plane(), m_page.y + section)
                 : CellText::columnLabel(m_overview->plane(), m_page.x + section);
}

} // namespace wg::ui
