#pragma once

#include "core/check/report/Scene.h"

namespace wg::check {

/// Cases that make one finding, the one to speak of first.
using Group = std::vector<const Dossier::value_type *>;

/// Puts a launch's evidence into words, without what merely follows from another finding.
std::vector<Finding> findingsOf(const Scene &scene, const Dossier &dossier);

Finding wordBadAccess(const Scene &scene, const Group &group);
Finding wordRace(const Scene &scene, const Group &group);
Finding wordUnset(const Scene &scene, const Group &group);
Finding wordMeeting(const Scene &scene, const Group &group);

} // namespace wg::check
