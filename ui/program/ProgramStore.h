#pragma once

#include "core/run/Request.h"

class QSettings;
class QString;

namespace wg::ui {

/// What the Program panel held for the file at `path`. Nothing is stored for an empty path.
run::ProgramRequest loadProgramSettings(const QSettings &store, const QString &path);
void storeProgramSettings(QSettings &store, const QString &path, const run::ProgramRequest &settings);

} // namespace wg::ui
