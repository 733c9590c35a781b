#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace wg::ui {

/// Asks where to save, without blocking. Each filter ends like "(*.png)", and a name typed without an extension gets
/// that of the chosen one. `save` is not called if the user cancels.
void askWhereToSave(QWidget *parent, const QString &title, const QString &baseName, const QStringList &filters,
                    const std::function<void(const QString &path)> &save);

} // namespace wg::ui
