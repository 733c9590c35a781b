#pragma once

#include "ui/common/Theme.h"

#include <QIcon>

namespace wg::ui {

/// A line icon, by its id in resources/icons.svg. It is sharp at any scale and follows the theme.
QIcon icon(const char *name, QColor Colors::*color = &Colors::text);

/// Each severity has its own shape as well as its own colour.
QIcon icon(Severity severity);

} // namespace wg::ui
