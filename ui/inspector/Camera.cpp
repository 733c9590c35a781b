#include "ui/inspector/Camera.h"

#include <algorithm>
#include <cmath>

namespace wg::ui {

void Camera::setGrid(QSizeF squares, QSizeF leastScale)
{
    m_squares = squares;
    m_leastScale = leastScale;
    look(m_centre, m_scale);
}

void Camera::setArea(const QRectF &area)
{
    m_area = {area.topLeft(), area.size().expandedTo({1, 1})};
    look(m_centre, m_scale);
}

double Camera::fittingScale() const
{
    return std::min({m_area.width() / m_squares.width(), m_area.height() / m_squares.height(), largestScale * 0.75});
}

void Camera::look(QPointF centre, double scale)
{
    m_scale = scale > fittingScale() * 1.001 ? std::min(scale, largestScale) : 0;
    const auto keepInside = [](double middle, double squares, double inView) {
        return squares <= inView ? squares / 2 : std::clamp(middle, inView / 2, squares - inView / 2);
    };
    m_centre = {keepInside(centre.x(), m_squares.width(), m_area.width() / squareSize().width()),
                keepInside(centre.y(), m_squares.height(), m_area.height() / squareSize().height())};
}

void Camera::zoom(double factor, QPointF anchor)
{
    const QPointF square = toSquare(anchor);
    look(m_centre, scale() * factor);
    pan(anchor - toPixel(square));
}

void Camera::pan(QPointF pixels)
{
    look(toSquare(m_area.center() - pixels), m_scale);
}

int Camera::level() const
{
    return std::max(0, int(std::ceil(-std::log2(scale()))));
}

QPointF Camera::toPixel(QPointF square) const
{
    const QPointF offset = square - m_centre;
    const QSizeF size = squareSize();
    return m_area.center() + QPointF(offset.x() * size.width(), offset.y() * size.height());
}

QPointF Camera::toSquare(QPointF pixel) const
{
    const QPointF offset = pixel - m_area.center();
    const QSizeF size = squareSize();
    return m_centre + QPointF(offset.x() / size.width(), offset.y() / size.height());
}

cells::Rect Camera::squaresIn(const QRectF &pixels) const
{
    const QPointF from = toSquare(pixels.topLeft());
    const QPointF to = toSquare(pixels.bottomRight());
    const auto inside = [](double square, double squares) { return uint64_t(std::clamp(square, 0.0, squares - 1)); };
    const uint64_t x = inside(from.x(), m_squares.width());
    const uint64_t y = inside(from.y(), m_squares.height());
    return {x, y, inside(to.x(), m_squares.width()) + 1 - x, inside(to.y(), m_squares.height()) + 1 - y};
}

} // namespace wg::ui
