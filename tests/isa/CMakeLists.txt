warpglass_test(isa USES wg_cpu wg_gpu)
