#pragma once

#include "ui/inspector/Camera.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/TileCache.h"

namespace wg::ui {

/// The plane as a heat map, with a square for each cell, or as an image, with a square for each item.
class GridView : public PlaneView
{
    Q_OBJECT

public:
    /// A preview is a heat map in grey, with no colour bar, on which highlights stand out.
    enum class Mode : uint8_t { HeatMap, Image, Preview };

    explicit GridView(Mode mode);

    const Camera &camera() const { return m_camera; }
    /// Where the cell's square is, in pixels.
    QRectF rectOf(uint64_t position) const;

    void reveal(uint64_t position) override;
    void zoom(double factor) override;
    Place place() const override;
    void setPlace(const Place &place) override;

protected:
    void changed(Change change) override;
    /// A marked cell within a few pixels wins, because zoomed out it is too small to hit.
    Search searchAt(QPointF point) const override;

    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    enum class Drag : uint8_t { None, Click, Pan, Select };

    uint64_t cellsPerSquare() const { return m_mode == Mode::Image ? plane().lanes() : 1; }
    uint64_t nearestCell(QPointF point) const;
    void selectBetween(uint64_t first, uint64_t second);
    void arrange();
    void moved();

    void paintTiles(QPainter &painter, const std::vector<const TileCache::Entry *> &tiles) const;
    void paintSquares(QPainter &painter);
    void paintMarkers(QPainter &painter, const std::vector<const TileCache::Entry *> &tiles) const;
    void paintOverlays(QPainter &painter) const;
    void paintRulers(QPainter &painter) const;
    void paintColorBar(QPainter &painter) const;

    Mode m_mode;
    Camera m_camera;
    cells::Shading m_shading;
    TileCache m_tiles{[this] { update(); }};
    Drag m_drag = Drag::None;
    QPointF m_dragPoint;
    uint64_t m_anchor = 0; ///< The corner of the selection that stays.
};

} // namespace wg::ui
