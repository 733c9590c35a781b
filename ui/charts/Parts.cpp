#include "ui/charts/Parts.h"

#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QStackedLayout>
#include <QTreeWidget>

namespace wg::ui {

Figure::Figure(const QString &name) : m_value(plainLabel({})), m_bar(new QProgressBar), m_remark(mutedLabel({}))
{
    setAccessibleName(name);
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    m_value->setFont(large);
    m_bar->setAccessibleName(name);
    m_bar->setTextVisible(false);
    m_bar->setFixedHeight(7);
    m_remark->setWordWrap(true);
    m_remark->setAlignment(Qt::AlignTop);
    m_remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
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
    list->setFrameShape(QFrame::NoFrame);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setAllColumnsShowFocus(true);
    list->header()->setSectionsMovable(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    return list;
}

QWidget *makeDivider(Qt::Orientation orientation)
{
    auto *line = new QWidget;
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    if (orientation == Qt::Vertical)
        line->setFixedWidth(1);
    else
        line->setFixedHeight(1);
    return line;
}

} // namespace wg::ui
