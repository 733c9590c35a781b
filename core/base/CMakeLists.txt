warpglass_library(base USES fmt::fmt)
