#pragma once

#include "core/run/Report.h"

#include <QIcon>

namespace wg::ui {

QString statusText(run::Status status);
QIcon statusIcon(run::Status status);

} // namespace wg::ui
