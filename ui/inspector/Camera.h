#pragma once

#include "core/cells/Plane.h"

#include <QRectF>

namespace wg::ui {

/// Which part of a grid of squares falls on which pixels. It never leaves the grid, nor shows it smaller than fits.
class Camera
{
public:
    static constexpr double largestScale = 128;

    /// A side is drawn at no fewer than `leastScale` pixels a square, even if that stretches the squares.
    void setGrid(QSizeF squares, QSizeF leastScale);
    void setArea(const QRectF &area);
    /// A scale of 0 fits the grid, and goes on fitting it when the area changes.
    void look(QPointF centre, double scale);
    /// What is under `anchor` stays there.
    void zoom(double factor, QPointF anchor);
    void pan(QPointF pixels);

    const QRectF &area() const { return m_area; }
    QSizeF squares() const { return m_squares; }
    QPointF centre() const { return m_centre; }
    bool fits() const { return m_scale == 0; }
    double scale() const { return fits() ? fittingScale() : m_scale; }
    /// In pixels.
    QSizeF squareSize() const { return QSizeF(scale(), scale()).expandedTo(m_leastScale); }
    /// The finest level at which a texel covers a pixel.
    int level() const;

    QPointF toPixel(QPointF square) const;
    QRectF toPixels(const QRectF &squares) const
    {
        return {toPixel(squares.topLeft()), toPixel(squares.bottomRight())};
    }
    QPointF toSquare(QPointF pixel) const;
    /// The part of the area that the grid covers.
    QRectF picture() const { return toPixels({{}, m_squares}) & m_area; }
    /// The squares that touch these pixels.
    cells::Rect squaresIn(const QRectF &pixels) const;

private:
    double fittingScale() const;

    QSizeF m_squares{1, 1};
    QSizeF m_leastScale;
    QRectF m_area{0, 0, 1, 1};
    QPointF m_centre;
    double m_scale = 0;
};

} // namespace wg::ui
