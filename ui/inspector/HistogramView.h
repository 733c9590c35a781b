#pragma once

#include "ui/inspector/Axes.h"
#include "ui/inspector/PlaneView.h"

namespace wg::ui {

/// How the plane's values are spread. It needs Content::histogram.
class HistogramView : public PlaneView
{
    Q_OBJECT

public:
    HistogramView();

protected:
    void showToolTip(QPointF point) override;

    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    std::optional<size_t> binAt(QPointF point) const;
    QString describeBin(size_t bin) const;

    Axes m_axes;
    std::optional<size_t> m_bin; ///< The one that is described above the plot.
};

} // namespace wg::ui
