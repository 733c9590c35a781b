#include "ui/inspector/MarkStyle.h"

#include "ui/common/Theme.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPainterPath>

namespace wg::ui {
namespace {

QPainterPath glyphShape(cells::Mark mark)
{
    QPainterPath path;
    QPainterPathStroker stroker;
    stroker.setWidth(2);
    stroker.setCapStyle(Qt::RoundCap);
    switch (mark) {
    case cells::Mismatch:
        for (const double side : {-3, 3}) {
            path.moveTo(-3, side);
            path.lineTo(3, -side);
        }
        return stroker.createStroke(path);
    case cells::NeverWritten: path.addEllipse(QPointF(), 3.4, 3.4); return stroker.createStroke(path);
    case cells::NotANumber: path.addPolygon(QPolygonF({{0, -5}, {5, 4}, {-5, 4}})); break;
    case cells::Infinite: path.addPolygon(QPolygonF({{0, -5}, {5, 0}, {0, 5}, {-5, 0}})); break;
    case cells::Changed: path.addRect(-2.5, -2.5, 5, 5); break;
    }
    path.closeSubpath();
    return path;
}

} // namespace

QColor markColor(cells::Mark mark)
{
    switch (mark) {
    case cells::Changed: return 0x0072b2;
    case cells::Mismatch: return 0xd1410c;
    case cells::NeverWritten: return 0x767d88;
    case cells::Infinite: return 0xc98a00;
    default: return 0xc4409a;
    }
}

QString markName(cells::Mark mark)
{
    switch (mark) {
    case cells::Changed: return QCoreApplication::translate("Marks", "changed");
    case cells::Mismatch: return QCoreApplication::translate("Marks", "wrong");
    case cells::NeverWritten: return QCoreApplication::translate("Marks", "never written");
    case cells::Infinite: return QCoreApplication::translate("Marks", "infinite");
    default: return QCoreApplication::translate("Marks", "NaN");
    }
}

QPixmap markGlyph(cells::Mark mark, qreal pixelRatio)
{
    QPixmap glyph(QSize(glyphSide, glyphSide) * pixelRatio);
    glyph.setDevicePixelRatio(pixelRatio);
    glyph.fill(Qt::transparent);
    QPainter painter(&glyph);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(glyphSide / 2.0, glyphSide / 2.0);
    const QPainterPath shape = glyphShape(mark);
    painter.strokePath(shape, QPen(Qt::white, 2.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.fillPath(shape, markColor(mark));
    return glyph;
}

void GlyphPainter::draw(QPointF centre, uint8_t marks)
{
    if (!marks)
        return;
    QPixmap &glyph = m_glyphs[std::bit_width(marks) - 1];
    if (glyph.isNull())
        glyph = markGlyph(cells::Mark(std::bit_floor(marks)), m_painter.device()->devicePixelRatio());
    m_painter.drawPixmap(centre.toPoint() - QPoint(glyphSide / 2, glyphSide / 2), glyph);
}

void drawSpot(QPainter &painter, const QRectF &cell, Spot::Kind kind)
{
    const QColor color = kind == Spot::Kind::Finding ? 0xf5b800 : kind == Spot::Kind::Read ? 0x18c3f0 : 0xff7ad9;
    if (std::min(cell.width(), cell.height()) < 8) {
        const QSizeF size = cell.size().expandedTo({4, 4});
        painter.fillRect(QRectF(cell.center() - QPointF(size.width(), size.height()) / 2, size), color);
        return;
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(color, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(cell.adjusted(1, 1, -1, -1));
    if (kind == Spot::Kind::Finding) {
        const QPointF corner = cell.topRight();
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawPolygon(QPolygonF({corner, corner - QPointF(8, 0), corner + QPointF(0, 8)}));
    }
}

cells::Shading shadingFor(const cells::Overview &overview, ColorMap map, std::optional<cells::Range> range,
                          bool isImage)
{
    cells::Shading shading;
    shading.isImage = isImage;
    shading.isMagnitude = overview.plane().isDifference();
    for (int kind = 0; kind < cells::markKinds; ++kind)
        shading.markColors[kind] = markColor(cells::Mark(1 << kind)).rgb();

    const double magnitude = overview.range().magnitude();
    if (shading.isMagnitude) {
        const Colors &theme = colors();
        const bool isChange = overview.plane().source() == cells::Source::Change;
        shading.range = {0, magnitude > 0 ? magnitude : 1};
        shading.ramp = cells::makeRamp({theme.tint(theme.good, 0.14).rgb(), theme.tint(theme.good, 0.55).rgb()});
        shading.unequalRamp = isChange ? cells::makeRamp({0x8cc4ec, 0x0b4f8f}) : cells::makeRamp({0xf59a5e, 0xa81616});
        return shading;
    }

    shading.range = isImage ? cells::imageRange(overview) : overview.range();
    if (isImage || map == ColorMap::Grey) {
        shading.ramp = cells::makeRamp({0x000000, 0xffffff});
    } else if (map == ColorMap::Diverging) {
        shading.range = {-magnitude, magnitude};
        shading.ramp = cells::makeRamp({0x123f80, 0x5a9fd4, 0xf4f4f2, 0xe9a246, 0x7f3b08});
    } else {
        shading.ramp =
            cells::makeRamp({0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725});
    }
    shading.range = range.value_or(shading.range);
    return shading;
}

} // namespace wg::ui
