warpglass_library(exchange USES wg_lab wg_run wg_compile wg_ptx fmt::fmt Qt6::Core)
