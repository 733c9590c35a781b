warpglass_library(cpu_rewrite USES wg_cpu_isa)
