warpglass_library(lab USES wg_base wg_buffer fmt::fmt)
