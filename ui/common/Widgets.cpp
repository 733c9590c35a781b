#include "ui/common/Widgets.h"

#include "ui/common/Icons.h"

#include <QActionGroup>
#include <QLabel>
#include <QMenu>
#include <QTextDocument>
#include <QToolButton>

namespace wg::ui {

QLabel *plainLabel(const QString &text)
{
    auto *label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel *mutedLabel(const QString &text)
{
    QLabel *label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel *headingLabel(const QString &text)
{
    QLabel *label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    return label;
}

QToolButton *iconButton(const char *iconName, const QString &name)
{
    auto *button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setAutoRaise(true);
    button->setText(name);
    button->setToolTip(name);
    button->setAccessibleName(name);
    return button;
}

void addChoices(QMenu *menu, const QStringList &names, int checked, const std::function<void(int)> &choose)
{
    qDeleteAll(menu->findChildren<QActionGroup *>());
    auto *group = new QActionGroup(menu);
    for (int i = 0; i < names.size(); ++i) {
        QAction *action = group->addAction(names[i]);
        action->setCheckable(true);
        action->setChecked(i == checked);
        QObject::connect(action, &QAction::triggered, menu, [choose, i] { choose(i); });
    }
    menu->addActions(group->actions());
}

QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

} // namespace wg::ui
