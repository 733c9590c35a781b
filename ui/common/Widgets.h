#pragma once

#include <QStringList>

#include <functional>

class QLabel;
class QMenu;
class QToolButton;

namespace wg::ui {

/// Labels that never read their text as rich text, so that they can show what users wrote.
QLabel *plainLabel(const QString &text);
QLabel *mutedLabel(const QString &text);
QLabel *headingLabel(const QString &text);

/// A flat button with an icon alone. `name` is its tool tip and its accessible name.
QToolButton *iconButton(const char *iconName, const QString &name);

/// Fills the menu with entries of which one is checked, in place of any from an earlier call.
void addChoices(QMenu *menu, const QStringList &names, int checked, const std::function<void(int)> &choose);

/// Rich text that shows `text` as it is, for a tool tip.
QString plainToolTip(const QString &text);

} // namespace wg::ui
