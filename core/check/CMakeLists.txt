warpglass_library(check HOT USES wg_cpu wg_ptx wg_device fmt::fmt)
