warpglass_library(ptx HOT USES wg_base)
