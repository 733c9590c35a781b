#pragma once

#include <QTableView>

namespace wg::ui {

class PlaneView;
class TableModel;

/// Draws a TableModel with the marks, spots and block boundaries of the view that owns it.
class CellTable : public QTableView
{
public:
    CellTable(PlaneView *view, TableModel *model);

    static constexpr int padding = 5;
    /// The width of a column that holds a glyph and this many characters.
    static int widthFor(int characters);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    PlaneView *m_view;
};

} // namespace wg::ui
