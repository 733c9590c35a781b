#pragma once

#include <QWidget>

#include <functional>
#include <iosfwd>

void PrintTo(const QString &text, std::ostream *to);

namespace wg::test {

/// Runs the event loop until the condition holds; false if it has not within a minute.
bool eventually(const std::function<bool()> &condition);

/// The widget with this accessible name, or else this object name; a visible one if there is any. Throws if there is
/// none.
QWidget *findWidget(const QWidget &parent, const QMetaObject &type, const QString &name);

template <class Widget>
Widget *widget(const QWidget &parent, const QString &name = {})
{
    return static_cast<Widget *>(findWidget(parent, Widget::staticMetaObject, name));
}

/// Shows it as the active window.
void present(QWidget &window, QSize size);
/// Picks the entry as a user would. Throws if it is missing or disabled.
void chooseEntry(const QWidget &parent, const QString &comboBox, const QString &entry);
/// Clicks the visible button with this text.
void clickButton(const QWidget &parent, const QString &text);
/// The text of all visible labels, a line for each.
QString visibleText(const QWidget &parent);
/// The classes of the visible widgets that take the focus and that a screen reader has no name for.
QString unnamedWidgets(const QWidget &parent);

} // namespace wg::test
