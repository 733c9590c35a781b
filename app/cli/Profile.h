#pragma once

#include "core/replay/Profile.h"
#include "core/run/Report.h"
#include "core/run/Request.h"

#include <QJsonObject>

namespace wg::cli {

/// Counts on the CPU device. If that cannot be done, it adds a warning to the report and gives no lines.
replay::Profile profileRun(const run::Request &request, run::Report &report);

void addProfile(QJsonObject &object, const replay::Profile &profile, const std::string &file);
std::string toText(const replay::Profile &profile, const run::Report &report);

} // namespace wg::cli
