warpglass_library(language USES wg_base Qt6::Core)
