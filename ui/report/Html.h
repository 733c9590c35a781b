#pragma once

#include "ui/problems/Problem.h"
#include "ui/report/Pictures.h"

namespace wg::ui {

/// One page that needs no other file and runs no script, in the theme's colours. `source` is the text that was run.
QByteArray reportHtml(const QString &title, const std::string &source, const run::Report &report, Problems problems,
                      const std::vector<Picture> &pictures);

} // namespace wg::ui
