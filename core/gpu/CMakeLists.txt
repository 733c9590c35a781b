warpglass_library(gpu USES wg_device wg_os Qt6::Core)
