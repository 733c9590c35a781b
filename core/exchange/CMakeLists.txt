warpglass_library(exchange USES wg_lab fmt::fmt Qt6::Core)
