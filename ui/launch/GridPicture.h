#pragma once

#include "ui/launch/Coverage.h"

#include <QWidget>

namespace wg::ui {

/// Draws a grid's blocks over a buffer, with the spare threads and the uncovered elements hatched.
class GridPicture : public QWidget
{
    Q_OBJECT

public:
    explicit GridPicture(QWidget *parent = nullptr);

    void setCoverage(const Coverage &coverage);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void drawLegend(QPainter &painter) const;

    Coverage m_coverage;
};

} // namespace wg::ui
