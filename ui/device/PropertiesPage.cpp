#include "ui/device/PropertiesPage.h"

#include "core/run/Devices.h"
#include "ui/charts/Parts.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace wg::ui {

PropertiesPage::PropertiesPage()
    : m_problem(mutedLabel({})), m_facts(makeList(tr("Properties"), {tr("Property"), tr("Value")})),
      m_meaning(mutedLabel(tr("Choose a row to read what it means.")))
{
    m_problem->setWordWrap(true);
    m_problem->setContentsMargins(8, 5, 8, 5);
    m_facts->setIndentation(10);
    m_facts->setItemsExpandable(false);
    m_facts->setHeaderHidden(true);
    m_meaning->setObjectName("meaning");
    m_meaning->setWordWrap(true);
    m_meaning->setAlignment(Qt::AlignTop);
    m_meaning->setContentsMargins(8, 5, 8, 5);
    m_meaning->setMinimumHeight(2 * fontMetrics().lineSpacing() + 10);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_problem);
    layout->addWidget(m_facts, 1);
    layout->addWidget(makeDivider());
    layout->addWidget(m_meaning);
    setProblem({});
    connect(m_facts, &QTreeWidget::currentItemChanged, m_meaning, [this](const QTreeWidgetItem *item) {
        if (item && item->parent())
            m_meaning->setText(item->data(0, Qt::AccessibleDescriptionRole).toString());
    });

    auto *copy = new QAction(tr("Copy all"), m_facts);
    m_facts->addAction(copy);
    m_facts->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(copy, &QAction::triggered, this, [this] {
        QString text;
        for (QTreeWidgetItemIterator fact(m_facts, QTreeWidgetItemIterator::NoChildren); *fact; ++fact)
            text += (*fact)->text(0) + '\t' + (*fact)->text(1) + '\n';
        QGuiApplication::clipboard()->setText(text);
    });
}

void PropertiesPage::setDevice(const device::Properties *device)
{
    m_facts->clear();
    QFont bold = font();
    bold.setBold(true);
    QTreeWidgetItem *group = nullptr;
    for (const run::DeviceFact &fact : device ? run::describe(*device) : std::vector<run::DeviceFact>()) {
        const QString heading = QString::fromStdString(fact.group);
        if (!group || group->text(0) != heading) {
            group = new QTreeWidgetItem(m_facts, {heading});
            group->setFont(0, bold);
        }
        const QString meaning = QString::fromStdString(fact.meaning);
        auto *item =
            new QTreeWidgetItem(group, {QString::fromStdString(fact.name), QString::fromStdString(fact.value)});
        item->setData(0, Qt::AccessibleDescriptionRole, meaning);
        for (int column = 0; column < item->columnCount(); ++column)
            item->setToolTip(column, plainToolTip(meaning));
    }
    m_facts->expandAll();
}

void PropertiesPage::setProblem(const QString &problem)
{
    setMessage(m_problem, problem);
    m_problem->setHidden(problem.isEmpty());
}

} // namespace wg::ui
