warpglass_library(syntax)
