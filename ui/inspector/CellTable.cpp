#include "ui/inspector/CellTable.h"

#include "ui/common/Theme.h"
#include "ui/inspector/Blocks.h"
#include "ui/inspector/PlaneView.h"
#include "ui/inspector/TableModel.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QtMath>

namespace wg::ui {
namespace {

class CellDelegate : public QStyledItemDelegate
{
public:
    explicit CellDelegate(PlaneView *view) : QStyledItemDelegate(view), m_view(view) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Colors &theme = colors();
        const uint64_t position = static_cast<const TableModel *>(index.model())->positionOf(index);
        if (!m_view->hasContent() || position >= m_view->plane().size())
            return;
        const auto allMarks = uint8_t(index.data(TableModel::MarksRole).toUInt());
        const uint8_t marks = allMarks & m_view->look().shownMarks;
        const QRect rect = option.rect;
        if (option.state & QStyle::State_Selected)
            painter->fillRect(rect, theme.selection);
        else if (marks)
            painter->fillRect(rect, theme.tint(markColor(cells::Mark(std::bit_floor(marks))), 0.16));
        if (marks) {
            QPixmap &glyph = m_glyphs[std::bit_width(marks) - 1];
            if (glyph.isNull() || glyph.devicePixelRatio() != m_view->devicePixelRatio())
                glyph = markGlyph(cells::Mark(std::bit_floor(marks)), m_view->devicePixelRatio());
            painter->drawPixmap(rect.left() + 3, rect.center().y() - glyphSide / 2 + 1, glyph);
        }

        // An elided number would look like another, so one that is too long is rounded.
        const QRect room = rect.adjusted(marks ? glyphSide + 4 : 2, 0, -CellTable::padding, 0);
        QString text = index.data().toString();
        const bool isDecimal = m_view->look().notation == buffer::Notation::Decimal || m_view->plane().isDifference();
        const double number = text.toDouble();
        for (int digits = 15; digits > 1 && isDecimal && !(allMarks & cells::NeverWritten) &&
                              m_metrics.horizontalAdvance(text) > room.width();
             --digits)
            text = QString::number(number, 'g', digits);
        painter->setFont(m_font);
        painter->setPen(allMarks & cells::NeverWritten ? theme.mutedText : theme.text);
        painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter, text);

        const auto &spots = m_view->spots();
        for (auto spot = std::ranges::lower_bound(spots, Spot{position});
             spot != spots.end() && spot->position == position; ++spot)
            drawSpot(*painter, rect, spot->kind);
        if (m_view->current() == position) {
            painter->setPen(QPen(theme.accent, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(rect.adjusted(1, 1, -1, -1));
        }
    }

private:
    PlaneView *m_view;
    QFont m_font = codeFont();
    QFontMetrics m_metrics{m_font};
    mutable std::array<QPixmap, cells::markKinds> m_glyphs;
};

/// Qt's header asks whether each whole row is selected, which visits all its cells.
class PlainHeader : public QHeaderView
{
public:
    explicit PlainHeader(Qt::Orientation orientation) : QHeaderView(orientation)
    {
        setSectionsClickable(true);
        setSectionResizeMode(Fixed);
        setMinimumSectionSize(1);
    }

protected:
    void paintSection(QPainter *painter, const QRect &rect, int section) const override
    {
        painter->fillRect(rect, colors().raised);
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, colors().border);
        painter->fillRect(rect.right(), rect.top(), 1, rect.height(), colors().border);
        painter->setPen(colors().mutedText);
        const QRect room = rect.adjusted(2, 0, -CellTable::padding - 1, 0);
        const QString label = model()->headerData(section, orientation()).toString();
        painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                          fontMetrics().elidedText(label, Qt::ElideMiddle, room.width()));
    }
};

} // namespace

CellTable::CellTable(PlaneView *view, TableModel *model) : m_view(view)
{
    setHorizontalHeader(new PlainHeader(Qt::Horizontal));
    setVerticalHeader(new PlainHeader(Qt::Vertical));
    setModel(model);
    setItemDelegate(new CellDelegate(view));
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(QAbstractItemView::ContiguousSelection);
    setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
}

int CellTable::widthFor(int characters)
{
    return qCeil(QFontMetricsF(codeFont()).horizontalAdvance('0') * characters) + glyphSide + 2 * padding;
}

void CellTable::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    if (!m_view->hasContent() || !m_view->look().blocks)
        return;
    const cells::Rect page = static_cast<const TableModel *>(model())->page();
    const QSize cell(horizontalHeader()->defaultSectionSize(), verticalHeader()->defaultSectionSize());
    const uint64_t column = horizontalOffset() / cell.width();
    const uint64_t row = verticalOffset() / cell.height();
    const cells::Rect visible{page.x + column, page.y + row,
                              std::min<uint64_t>(width() / cell.width() + 2, page.width - column),
                              std::min<uint64_t>(height() / cell.height() + 2, page.height - row)};
    const auto toView = [&](QPointF point) {
        return QPointF((point.x() - double(page.x)) * cell.width() - horizontalOffset(),
                       (point.y() - double(page.y)) * cell.height() - verticalOffset());
    };
    QPainter painter(viewport());
    painter.setPen(QPen(colors().mutedText, 2));
    for (const QLineF &line : blockBoundaries(m_view->plane(), *m_view->look().blocks, visible, {1, 1}))
        painter.drawLine(toView(line.p1()), toView(line.p2()));
}

} // namespace wg::ui
