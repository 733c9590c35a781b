#pragma once

#include "ui/inspector/PlaneView.h"

class QTableView;

namespace wg::ui {

class TableModel;

/// The plane's numbers.
class TableView : public PlaneView
{
    Q_OBJECT

public:
    TableView();

    /// How wide a column of this type usually is.
    static int columnWidth(const buffer::ElementType &type, buffer::Notation notation);

    void reveal(uint64_t position) override;
    Place place() const override;
    void setPlace(const Place &place) override;

protected:
    void changed(Change change) override;
    void hideEvent(QHideEvent *event) override;

private:
    void reload();
    void showSelection();
    void readSelection();
    void turnPageAtEdge();
    /// The first cell in view, in the plane's columns and rows.
    QPointF corner() const;
    QSizeF cellsInView() const;
    void scrollTo(QPointF corner);

    TableModel *m_model;
    QTableView *m_table;
    bool m_isSyncing = false;
};

} // namespace wg::ui
