warpglass_library(run USES wg_gpu wg_os)
