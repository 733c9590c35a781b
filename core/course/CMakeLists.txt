warpglass_library(course MOC USES wg_worker)
