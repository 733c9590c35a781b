#pragma once

#include "core/cells/Overview.h"
#include "ui/common/Job.h"

#include <QAbstractTableModel>

namespace wg::ui {

/// A page of a plane. Qt's headers take time and memory for each row, so a very long plane is shown in parts.
class TableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    static constexpr uint64_t pageSide = 65536;
    static constexpr int MarksRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Shows the page whose middle is nearest to this cell.
    void show(std::shared_ptr<const cells::Overview> overview, buffer::Notation notation, uint64_t column,
              uint64_t row);
    const cells::Rect &page() const { return m_page; }
    uint64_t positionOf(const QModelIndex &index) const;
    /// Invalid if the cell is on another page.
    QModelIndex indexOf(uint64_t position) const;

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : int(m_page.height); }
    int columnCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : int(m_page.width); }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// Cells have come from another machine. Until then they read as an ellipsis.
    void fetched() const;

private:
    void fetchAround(uint64_t position) const;

    mutable Job m_fetching;
    std::shared_ptr<const cells::Overview> m_overview;
    buffer::Notation m_notation = buffer::Notation::Decimal;
    cells::Rect m_page;
};

} // namespace wg::ui
