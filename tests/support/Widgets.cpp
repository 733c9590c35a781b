#include "tests/support/Widgets.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QTest>
#include <QTextDocumentFragment>

#include <ostream>

void PrintTo(const QString &text, std::ostream *to)
{
    *to << '"' << text.toStdString() << '"';
}

namespace wg::test {

bool eventually(const std::function<bool()> &condition)
{
    return QTest::qWaitFor(condition, 60'000);
}

QWidget *findWidget(const QWidget &parent, const QMetaObject &type, const QString &name)
{
    QWidget *found = nullptr;
    for (QWidget *child : parent.findChildren<QWidget *>()) {
        if (type.cast(child) && (name.isEmpty() || child->accessibleName() == name || child->objectName() == name) &&
            (!found || (child->isVisible() && !found->isVisible())))
            found = child;
    }
    if (!found)
        throw std::runtime_error(std::string("no ") + type.className() + " named " + name.toStdString());
    return found;
}

void present(QWidget &window, QSize size)
{
    window.resize(size);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        throw std::runtime_error("the window did not open");
}

void chooseEntry(const QWidget &parent, const QString &comboBox, const QString &entry)
{
    auto *box = widget<QComboBox>(parent, comboBox);
    const int index = box->findText(entry, Qt::MatchStartsWith);
    if (index < 0 || !(box->model()->index(index, 0).flags() & Qt::ItemIsEnabled))
        throw std::runtime_error("cannot choose " + entry.toStdString());
    box->setCurrentIndex(index);
    emit box->activated(index);
}

void clickButton(const QWidget &parent, const QString &text)
{
    for (QAbstractButton *button : parent.findChildren<QAbstractButton *>()) {
        if (button->isVisible() && button->text().remove('&') == text)
            return QTest::mouseClick(button, Qt::LeftButton);
    }
    throw std::runtime_error("no button " + text.toStdString());
}

QString visibleText(const QWidget &parent)
{
    QString text;
    for (const QLabel *label : parent.findChildren<QLabel *>()) {
        const bool isRich = label->textFormat() == Qt::RichText;
        if (label->isVisible())
            text += (isRich ? QTextDocumentFragment::fromHtml(label->text()).toPlainText() : label->text()) + '\n';
    }
    return text.replace(QChar::Nbsp, ' ');
}

QString unnamedWidgets(const QWidget &parent)
{
    QStringList classes;
    for (const QWidget *child : parent.findChildren<QWidget *>()) {
        const auto *button = qobject_cast<const QAbstractButton *>(child);
        if (child->isVisible() && child->focusPolicy() & Qt::TabFocus && !child->focusProxy() &&
            child->accessibleName().isEmpty() && (!button || button->text().isEmpty()))
            classes << child->metaObject()->className();
    }
    return classes.join(' ');
}

} // namespace wg::test
