warpglass_library(device USES wg_base)
