#pragma once

#include "core/worker/Remote.h"

#include <QList>

class QSettings;

namespace wg::ui {

inline constexpr int defaultIdleMinutes = 10;

/// Each has a command, and a name of its own.
QList<worker::Remote> readRemotes(QSettings &settings);
void storeRemotes(QSettings &settings, const QList<worker::Remote> &remotes);

} // namespace wg::ui
