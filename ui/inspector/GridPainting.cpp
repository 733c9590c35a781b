#include "ui/inspector/GridView.h"

#include "ui/common/Numbers.h"
#include "ui/common/Theme.h"
#include "ui/inspector/Blocks.h"
#include "ui/inspector/CellText.h"

#include <QPainter>

namespace wg::ui {
namespace {

/// From this many pixels a square, each marked one has a glyph of its own; from the next, its number.
constexpr double glyphScale = 12;
constexpr double numberScale = 40;

cells::Rect texelsOf(const cells::Rect &squares, cells::Shift shift)
{
    const uint64_t x = squares.x >> shift.x;
    const uint64_t y = squares.y >> shift.y;
    return {x, y, ((squares.x + squares.width - 1) >> shift.x) + 1 - x,
            ((squares.y + squares.height - 1) >> shift.y) + 1 - y};
}

QRectF squaresOf(const QRectF &texels, cells::Shift shift)
{
    return {std::ldexp(texels.x(), shift.x), std::ldexp(texels.y(), shift.y), std::ldexp(texels.width(), shift.x),
            std::ldexp(texels.height(), shift.y)};
}

QRectF toQRect(const cells::Rect &rect)
{
    return {double(rect.x), double(rect.y), double(rect.width), double(rect.height)};
}

QRectF texelsOf(const cells::Tile &tile)
{
    return toQRect({tile.column * cells::Tile::side, tile.row * cells::Tile::side, tile.width, tile.height});
}

QBrush chequers()
{
    QPixmap pattern(16, 16);
    pattern.fill(colors().base);
    QPainter painter(&pattern);
    painter.fillRect(0, 0, 8, 8, colors().border);
    painter.fillRect(8, 8, 8, 8, colors().border);
    painter.end();
    return pattern;
}

/// Black on white, to be seen on any colour.
void drawFrame(QPainter &painter, const QRectF &rect)
{
    painter.setBrush(Qt::NoBrush);
    for (const auto &[color, width] : {std::pair(Qt::white, 4), std::pair(Qt::black, 2)}) {
        painter.setPen(QPen(QColor(color), width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(rect.toRect());
    }
}

} // namespace

void GridView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (!hasContent())
        return;
    painter.setFont(scaleFont());
    paintRulers(painter);
    paintColorBar(painter);

    const cells::Overview &overview = *content().overview;
    const int level = m_camera.level();
    const auto tiles = m_tiles.cover(content().overview, m_shading, level,
                                     texelsOf(m_camera.squaresIn(m_camera.area()), overview.shift(level)));
    painter.setClipRect(m_camera.picture().toRect());
    if (m_mode == Mode::Image && plane().lanes() == 4)
        painter.fillRect(m_camera.picture(), chequers());
    paintTiles(painter, m_tiles.standIns());
    paintTiles(painter, tiles);
    paintSquares(painter);
    // A glyph on the picture's edge stays whole.
    const double overhang = m_camera.scale() < glyphScale ? glyphSide / 2 : 2;
    painter.setClipRect(m_camera.picture().adjusted(-overhang, -overhang, overhang, overhang).toRect());
    paintMarkers(painter, tiles);
    paintOverlays(painter);
    drawProblem(painter, m_tiles.problem());
    drawFocus(painter);
}

void GridView::paintTiles(QPainter &painter, const std::vector<const TileCache::Entry *> &tiles) const
{
    for (const TileCache::Entry *entry : tiles) {
        const cells::Shift shift = content().overview->shift(entry->level);
        const QRectF texels = texelsOf(entry->tile) & toQRect(texelsOf(m_camera.squaresIn(m_camera.area()), shift));
        if (!texels.isEmpty()) {
            painter.drawImage(m_camera.toPixels(squaresOf(texels, shift)), entry->image,
                              texels.translated(-texelsOf(entry->tile).topLeft()));
        }
    }
}

void GridView::paintSquares(QPainter &painter)
{
    if (m_camera.scale() < (m_mode == Mode::Image ? numberScale : glyphScale))
        return;
    const cells::Rect squares = m_camera.squaresIn(m_camera.area());
    const QRect picture = m_camera.picture().toRect();
    QColor line = colors().base;
    line.setAlpha(110);
    for (uint64_t x = squares.x + 1; x < squares.x + squares.width; ++x)
        painter.fillRect(qRound(m_camera.toPixel({double(x), 0}).x()), picture.top(), 1, picture.height(), line);
    for (uint64_t y = squares.y + 1; y < squares.y + squares.height; ++y)
        painter.fillRect(picture.left(), qRound(m_camera.toPixel({0, double(y)}).y()), picture.width(), 1, line);

    if (m_camera.scale() < numberScale || m_mode == Mode::Image)
        return;
    if (!m_tiles.hasNumbers(plane(), squares))
        return;
    cells::Samples samples;
    plane().read(samples, squares);
    const double digitWidth = painter.fontMetrics().horizontalAdvance('0');
    for (uint64_t i = 0; i < squares.area(); ++i) {
        const double value = samples.values[i];
        if (std::isnan(value))
            continue;
        const QRectF cell = rectOf((squares.y + i / squares.width) * plane().columns() + squares.x + i % squares.width);
        const int room = int(cell.width() / digitWidth);
        QString text = briefText(value, std::min(room - 3, 7));
        for (int digits = room - 4; text.size() > room && digits > 0; --digits)
            text = QString::number(value, 'g', digits);
        painter.setPen(qGray(m_shading.color(value, samples.marks[i])) > 140 ? Qt::black : Qt::white);
        painter.drawText(cell, Qt::AlignCenter, text);
    }
}

void GridView::paintMarkers(QPainter &painter, const std::vector<const TileCache::Entry *> &tiles) const
{
    const cells::Shift shift = content().overview->shift(m_camera.level());
    const QSizeF texel = m_camera.toPixels(squaresOf({0, 0, 1, 1}, shift)).size();
    const auto spacing = [](double pixels) {
        return pixels >= glyphScale ? 1 : std::min(std::bit_ceil(uint32_t(std::ceil(22 / pixels))), cells::Tile::side);
    };
    const bool hasNumbers = m_camera.scale() >= numberScale && m_mode != Mode::Image;
    const QRectF inView = m_camera.area().adjusted(-texel.width(), -texel.height(), texel.width(), texel.height());
    const QRectF texelsInView = toQRect(texelsOf(m_camera.squaresIn(inView), shift));
    GlyphPainter glyphs(painter);
    for (const TileCache::Entry *entry : tiles) {
        const QPointF origin = texelsOf(entry->tile).topLeft();
        const QPointF corner = m_camera.toPixel(squaresOf({origin, origin}, shift).topLeft());
        const QRect part = (texelsOf(entry->tile) & texelsInView).translated(-origin).toRect();
        const cells::Rect within{uint64_t(part.x()), uint64_t(part.y()), uint64_t(part.width()),
                                 uint64_t(part.height())};
        for (const cells::Marker &marker :
             entry->tile.markers(look().shownMarks, within, spacing(texel.width()), spacing(texel.height()))) {
            const QPointF at = corner + QPointF(marker.x * texel.width(), marker.y * texel.height());
            const bool leavesRoom = hasNumbers && marker.mark <= cells::Mismatch;
            glyphs.draw(at + (leavesRoom ? QPointF(9, 9) : QPointF(texel.width(), texel.height()) / 2), marker.mark);
        }
    }
}

void GridView::paintOverlays(QPainter &painter) const
{
    const auto perSquare = double(cellsPerSquare());
    cells::Rect visible = m_camera.squaresIn(m_camera.area());
    visible.x *= cellsPerSquare();
    visible.width *= cellsPerSquare();
    const auto toPixel = [&](QPointF cell) { return m_camera.toPixel({cell.x() / perSquare, cell.y()}); };
    const QSizeF square = m_camera.squareSize();

    if (look().blocks) {
        const QSizeF finest(6 * perSquare / square.width(), 6 / square.height());
        const QList<QLineF> lines = blockBoundaries(plane(), *look().blocks, visible, finest);
        const auto drawAll = [&](QColor color, QMargins growth) {
            for (const QLineF &line : lines)
                painter.fillRect(QRect(toPixel(line.p1()).toPoint(), toPixel(line.p2()).toPoint()) + growth, color);
        };
        if (m_camera.scale() >= glyphScale) {
            drawAll(Qt::white, {2, 2, 1, 1});
            drawAll(Qt::black, {1, 1, 0, 0});
        } else {
            drawAll(m_shading.isMagnitude ? colors().mutedText : QColor(255, 255, 255, 190), {});
        }
    }

    const auto first = std::ranges::lower_bound(spots(), Spot{visible.y * plane().columns()});
    const auto last = std::ranges::lower_bound(spots(), Spot{(visible.y + visible.height) * plane().columns()});
    // Zoomed out, many spots fall on one pixel: skipping them keeps a frame's work within the number of pixels.
    const auto skip = uint64_t(std::max(1.0, 3 * perSquare / square.width()));
    for (auto spot = first; spot != last;) {
        const uint64_t column = spot->position % plane().columns();
        const uint64_t rowStart = spot->position - column;
        uint64_t next = std::min(spot->position + skip, rowStart + plane().columns());
        if (column < visible.x)
            next = rowStart + visible.x;
        else if (column >= visible.x + visible.width)
            next = rowStart + plane().columns();
        else
            drawSpot(painter, rectOf(spot->position), spot->kind);
        spot = std::lower_bound(spot + 1, last, Spot{next});
    }

    if (const auto rect = selection()) {
        const QRectF cells = toQRect(*rect);
        const QRectF pixels =
            QRectF(toPixel(cells.topLeft()), toPixel(cells.bottomRight())) & m_camera.area().adjusted(-20, -20, 20, 20);
        painter.fillRect(pixels, QColor(255, 255, 255, 60));
        drawFrame(painter, pixels);
    } else if (current()) {
        const QRectF cell = rectOf(*current());
        const double growX = cell.width() < glyphScale ? (18 - cell.width()) / 2 : 0;
        const double growY = cell.height() < glyphScale ? (18 - cell.height()) / 2 : 0;
        painter.setClipRect(m_camera.area().adjusted(-10, -10, 10, 10));
        if (cell.intersects(m_camera.area()))
            drawFrame(painter, cell.adjusted(-growX, -growY, growX, growY));
    }
}

void GridView::paintRulers(QPainter &painter) const
{
    const cells::Rect squares = m_camera.squaresIn(m_camera.area());
    const QRectF picture = m_camera.picture();
    const QFontMetrics metrics = painter.fontMetrics();
    const bool isWrapped = plane().buffer().layout.shape.size() == 1;
    const auto stepFor = [isWrapped](double least) {
        return least <= 1 ? 1 : isWrapped ? std::bit_ceil(uint64_t(std::ceil(least))) : uint64_t(roundStep(least));
    };
    const auto columnLabel = [this](uint64_t square) {
        const QString label = CellText::columnLabel(plane(), square * cellsPerSquare());
        return m_mode == Mode::Image ? label.chopped(CellText::laneLabel(plane(), 0).size()) : label;
    };
    painter.setPen(colors().mutedText);

    const uint64_t lanes = plane().lanes() / cellsPerSquare();
    double labelWidth = 0;
    for (uint64_t back = 1; back <= std::min<uint64_t>({lanes, squares.x + squares.width, 64}); ++back)
        labelWidth =
            std::max(labelWidth, metrics.horizontalAdvance(columnLabel(squares.x + squares.width - back)) + 14.0);
    const double squaresPerLabel = labelWidth / m_camera.squareSize().width();

    const uint64_t across = squaresPerLabel <= 1 ? 1 : stepFor(squaresPerLabel / double(lanes)) * lanes;
    for (uint64_t x = squares.x / across * across; x < squares.x + squares.width; x += across) {
        const double middle = m_camera.toPixel({double(x) + 0.5, 0}).x();
        if (middle >= picture.left() && middle <= std::min(picture.right(), width() - labelWidth / 2 + 7)) {
            painter.drawText(QRectF(middle - labelWidth, 0, 2 * labelWidth, picture.top() - 2),
                             Qt::AlignHCenter | Qt::AlignBottom, columnLabel(x));
        }
    }
    const uint64_t down = stepFor((metrics.height() + 6) / m_camera.squareSize().height());
    for (uint64_t y = squares.y / down * down; y < squares.y + squares.height; y += down) {
        const double middle = m_camera.toPixel({0, double(y) + 0.5}).y();
        if (middle >= picture.top() && middle <= picture.bottom()) {
            painter.drawText(QRectF(0, middle - 20, picture.left() - 5, 40), Qt::AlignRight | Qt::AlignVCenter,
                             CellText::rowLabel(plane(), y));
        }
    }
}

void GridView::paintColorBar(QPainter &painter) const
{
    const cells::Range range = m_shading.range;
    if (content().overview->range().isEmpty() || m_mode == Mode::Preview)
        return;
    const QFontMetrics metrics = painter.fontMetrics();
    const double top = m_camera.picture().bottom() + 7;
    const QRectF row(8, top, width() - 16, metrics.height());
    painter.setPen(colors().mutedText);
    if (m_shading.isMagnitude && content().overview->range().magnitude() == 0) {
        const bool isWhole = !content().overview->counts().present();
        return painter.drawText(row, Qt::AlignCenter,
                                isWhole ? tr("No difference at all") : tr("No difference in the unmarked cells"));
    }

    const uint8_t unequal = content().overview->counts().present() & (cells::Mismatch | cells::Changed);
    const cells::Ramp &ramp = m_shading.isImage                  ? cells::makeRamp({0x000000, 0xffffff})
                              : m_shading.isMagnitude && unequal ? m_shading.unequalRamp
                                                                 : m_shading.ramp;
    const QString low = briefText(range.low);
    const QString high = (m_shading.isMagnitude ? "±" : "") + briefText(range.high);
    const double labels = metrics.horizontalAdvance(low + high) + 12;
    const double length = std::clamp(row.width() - labels, 0.0, 160.0);
    const QRectF bar(row.center().x() - (length + labels) / 2 + metrics.horizontalAdvance(low) + 6,
                     row.center().y() - 4, length, 8);
    painter.drawImage(bar,
                      QImage(reinterpret_cast<const uchar *>(ramp.data()), int(ramp.size()), 1, QImage::Format_RGB32));
    painter.drawText(QRectF(0, top, bar.left() - 6, row.height()), Qt::AlignRight | Qt::AlignVCenter, low);
    painter.drawText(QRectF(bar.right() + 6, top, width(), row.height()), Qt::AlignLeft | Qt::AlignVCenter, high);
}

} // namespace wg::ui
