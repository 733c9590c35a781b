#pragma once

#include "core/run/Report.h"

#include <QIcon>

namespace wg::ui {

/// The run came to its end and nothing was found wrong, so its time may be compared.
bool isSound(run::Status status);
QString statusText(run::Status status);
QIcon statusIcon(run::Status status);

} // namespace wg::ui
