#include "ui/launch/DirectiveSection.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace wg::ui {

DirectiveSection::DirectiveSection(const QString &title, const QString &addName, QWidget *parent)
    : QWidget(parent), m_add(iconButton("add", addName)), m_list(new QTreeWidget)
{
    enum Column { Name, Value, Pencil };
    auto *heading = new QHBoxLayout;
    heading->addWidget(headingLabel(title), 1);
    heading->addWidget(m_add);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(heading);
    layout->addWidget(m_list);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_add->setPopupMode(QToolButton::InstantPopup);

    m_list->setAccessibleName(title);
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setAllColumnsShowFocus(true);
    m_list->setSelectionMode(QAbstractItemView::NoSelection);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setIconSize({14, 14});
    m_list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setMaximumSectionSize(150);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_list->header()->setSectionResizeMode(Value, QHeaderView::Stretch);
    m_list->hide();

    const auto addCommand = [this](const QString &text, const QList<QKeySequence> &keys, auto signal) {
        auto *action = new QAction(text, m_list);
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
        m_list->addAction(action);
        connect(action, &QAction::triggered, this, [this, signal] {
            if (const int row = m_list->currentIndex().row(); row >= 0)
                emit(this->*signal)(m_rows[row].directive);
        });
        return action;
    };
    QAction *edit =
        addCommand(tr("&Edit…"), {Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space}, &DirectiveSection::editRequested);
    addCommand(tr("&Remove"), {QKeySequence::Delete}, &DirectiveSection::removeRequested);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_list, &QTreeWidget::clicked, edit, &QAction::trigger);
}

void DirectiveSection::setRows(const std::vector<Row> &rows)
{
    if (rows == m_rows)
        return;
    m_rows = rows;
    const int current = std::min(m_list->currentIndex().row(), int(rows.size()) - 1);
    m_list->clear();
    for (const Row &row : rows) {
        auto *item = new QTreeWidgetItem(m_list, {row.name, row.value});
        item->setIcon(2, icon("edit", &Colors::mutedText));
        for (int column = 0; column < 3; ++column)
            item->setToolTip(column, plainToolTip(row.name + ' ' + row.value));
    }
    m_list->setCurrentItem(m_list->topLevelItem(current));
    m_list->setFixedHeight(int(rows.size()) * std::max(0, m_list->sizeHintForRow(0)));
    m_list->setHidden(rows.empty());
}

} // namespace wg::ui
