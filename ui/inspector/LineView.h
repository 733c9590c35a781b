#pragma once

#include "ui/common/Job.h"
#include "ui/inspector/Axes.h"
#include "ui/inspector/PlaneView.h"

namespace wg::ui {

/// The plane's values against their index, with a line for each lane. It needs Content::envelope.
class LineView : public PlaneView
{
    Q_OBJECT

public:
    LineView();

    void reveal(uint64_t position) override;
    void zoom(double factor) override;
    Place place() const override;
    void setPlace(const Place &place) override;

protected:
    void changed(Change change) override;
    /// The marked cell near this point, or else the one whose value is nearest.
    Search searchAt(QPointF point) const override;

    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// Some items, reduced to what is drawn.
    struct Stretch {
        uint64_t first = 0;
        uint64_t count = 0;
        uint64_t buckets = 0;
        std::vector<cells::Extent> extents;
    };

    /// Of a remote plane, the last stretch stays until the new one has come.
    void updateStretch();
    uint64_t items() const { return plane().size() / plane().lanes(); }
    /// Item n covers n to n + 1.
    void showItems(double first, double count);
    void zoomAt(double factor, double item);
    double itemAt(double x) const;
    double xOf(double item) const;
    void paintLane(QPainter &painter, const std::vector<cells::Extent> &extents, uint64_t lane, uint64_t first,
                   uint64_t count) const;
    void paintOverlays(QPainter &painter) const;

    Stretch m_stretch;
    Job m_fetching;
    QString m_problem;
    Axes m_axes;
    double m_first = 0;
    double m_count = 1;
    double m_dragX = 0;
    bool m_hasDragged = false;
};

} // namespace wg::ui
