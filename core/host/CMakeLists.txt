warpglass_library(host USES wg_compile wg_os)
