#include "ui/charts/Parts.h"

#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QResizeEvent>
#include <QStackedLayout>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace wg::ui {
namespace {

class ShapeFollower : public QObject
{
public:
    explicit ShapeFollower(QBoxLayout *layout) : QObject(layout), m_layout(layout) {}

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() == QEvent::Resize) {
            const QSize size = static_cast<QResizeEvent *>(event)->size();
            m_layout->setDirection(size.width() > 2 * size.height() ? QBoxLayout::LeftToRight
                                                                    : QBoxLayout::TopToBottom);
        }
        return false;
    }

private:
    QBoxLayout *m_layout;
};

class Meter : public QProgressBar
{
protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().tint(colors().border, 0.7));
        painter.drawRoundedRect(rect(), 3, 3);
        painter.setBrush(colors().accent);
        if (value() > 0 && maximum() > 0)
            painter.drawRoundedRect(QRectF(0, 0, double(width()) * value() / maximum(), height()), 3, 3);
    }
};

class RoomyDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, colors().selection);
        QStyleOptionViewItem inner = option;
        inner.rect.adjust(2, 0, -gap, 0);
        inner.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus | QStyle::State_MouseOver);
        QStyledItemDelegate::paint(painter, inner, index);
    }

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(gap + 2, 0);
    }

private:
    static constexpr int gap = 12;
};

} // namespace

QProgressBar *makeMeter(const QString &name)
{
    auto *meter = new Meter;
    meter->setAccessibleName(name);
    meter->setFixedHeight(6);
    return meter;
}

Figure::Figure(const QString &name) : m_value(plainLabel({})), m_bar(makeMeter(name)), m_remark(mutedLabel({}))
{
    setAccessibleName(name);
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    m_value->setFont(large);
    m_remark->setWordWrap(true);
    m_remark->setAlignment(Qt::AlignTop);
    m_remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_remark->setMinimumHeight(fontMetrics().height());
    QLabel *title = mutedLabel(name);
    title->setMinimumWidth(40);
    m_value->setMinimumWidth(40);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 2);
    layout->setSpacing(3);
    layout->addWidget(title);
    layout->addWidget(m_value);
    layout->addWidget(m_bar);
    layout->addWidget(m_remark, 1);
    set({});
}

void Figure::set(const QString &value, const QString &remark, double fraction)
{
    m_value->setText(value.isEmpty() ? QStringLiteral("–") : value);
    m_remark->setText(remark);
    m_bar->setVisible(fraction >= 0);
    m_bar->setValue(qRound(std::min(fraction, 1.0) * 100));
    setToolTip(plainToolTip(remark));
    setAccessibleDescription(value + ' ' + remark);
}

QBoxLayout *makeSheet(Qt::Orientation orientation)
{
    auto *sheet = new QWidget;
    sheet->setBackgroundRole(QPalette::Base);
    sheet->setAutoFillBackground(true);
    auto *layout =
        new QBoxLayout(orientation == Qt::Horizontal ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom, sheet);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    return layout;
}

QStackedLayout *makePages(QWidget *panel, QWidget *empty, QBoxLayout *content)
{
    auto *pages = new QStackedLayout(panel);
    pages->addWidget(empty);
    pages->addWidget(content->parentWidget());
    return pages;
}

QTreeWidget *makeList(const QString &name, const QStringList &headings)
{
    auto *list = new QTreeWidget;
    list->setAccessibleName(name);
    list->setHeaderLabels(headings);
    list->setItemDelegate(new RoomyDelegate(list));
    list->setFrameShape(QFrame::NoFrame);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setAllColumnsShowFocus(true);
    list->header()->setSectionsMovable(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    return list;
}

QWidget *makeDivider()
{
    auto *line = new QWidget;
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    line->setMinimumSize(1, 1);
    return line;
}

void followShape(QBoxLayout *layout, QWidget *panel)
{
    panel->installEventFilter(new ShapeFollower(layout));
    // Otherwise a row's least width could keep the panel from ever becoming narrow.
    panel->setMinimumSize(240, 130);
}

} // namespace wg::ui
