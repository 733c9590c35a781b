#include "ui/debugger/VariableTree.h"

#include "ui/common/Message.h"
#include "ui/common/Theme.h"

#include <QHeaderView>

namespace wg::ui {

VariableTree::VariableTree()
{
    setAccessibleName(tr("Variables"));
    setHeaderLabels({tr("Variable"), tr("Value"), tr("Type")});
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setIndentation(14);
    setColumnWidth(0, 100);
    setColumnWidth(2, 90);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(1, QHeaderView::Stretch);
}

void VariableTree::setVariables(const std::vector<replay::Variable> &variables)
{
    // The latest to be declared are the likeliest to be wanted, and there may be room for only a few.
    fill(invisibleRootItem(), {variables.rbegin(), variables.rend()});
}

void VariableTree::fill(QTreeWidgetItem *parent, const std::vector<replay::Variable> &variables)
{
    const bool hadRows = parent->childCount() > 0;
    int row = 0;
    for (const replay::Variable &variable : variables) {
        const QString name = QString::fromStdString(variable.name);
        const QString value = QString::fromStdString(variable.text);
        int found = row;
        while (found < parent->childCount() && parent->child(found)->text(0) != name)
            ++found;
        if (found == parent->childCount())
            parent->insertChild(found = row, new QTreeWidgetItem(QStringList{name}));
        for (; found > row; --found)
            delete parent->child(row);
        QTreeWidgetItem *item = parent->child(row);
        const bool hasChanged = hadRows && item->text(1) != value;
        QFont font = this->font();
        font.setBold(hasChanged);
        item->setFont(1, font);
        item->setForeground(1, variable.kind == replay::Variable::Kind::Unset ? colors().warning
                               : hasChanged                                   ? colors().accent
                                                                              : colors().text);
        item->setForeground(2, colors().mutedText);
        item->setText(1, value);
        item->setToolTip(1, messageToolTip(value));
        item->setText(2, QString::fromStdString(variable.type));
        fill(item, variable.parts);
        ++row;
    }
    while (row < parent->childCount())
        delete parent->child(parent->childCount() - 1);
}

} // namespace wg::ui
