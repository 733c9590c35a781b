#pragma once

#include "core/cells/Tile.h"

#include <QColor>
#include <QPixmap>

class QPainter;

namespace wg::ui {

QColor markColor(cells::Mark mark);
/// "never written"
QString markName(cells::Mark mark);
/// Each mark has a shape of its own, with a rim that sets it off from any colour.
QPixmap markGlyph(cells::Mark mark, qreal pixelRatio);

inline constexpr int glyphSide = 14;

/// Draws many glyphs quickly.
class GlyphPainter
{
public:
    explicit GlyphPainter(QPainter &painter) : m_painter(painter) {}

    /// Draws the highest of the marks, if there is any.
    void draw(QPointF centre, uint8_t marks);

private:
    QPainter &m_painter;
    std::array<QPixmap, cells::markKinds> m_glyphs;
};

/// A cell that something outside the buffer points at.
struct Spot {
    enum class Kind : uint8_t { Read, Written, Finding };

    uint64_t position = 0;
    Kind kind = Kind::Read;

    auto operator<=>(const Spot &) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Frames the cell. A finding also has a flag in its corner.
void drawSpot(QPainter &painter, const QRectF &cell, Spot::Kind kind);

enum class ColorMap : uint8_t { Viridis, Grey, Diverging };

/// `range` is the user's; without it the values decide.
cells::Shading shadingFor(const cells::Overview &overview, ColorMap map, std::optional<cells::Range> range,
                          bool isImage);

} // namespace wg::ui
