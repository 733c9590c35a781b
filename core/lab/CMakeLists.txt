warpglass_library(lab USES wg_base wg_buffer wg_syntax fmt::fmt)
