warpglass_test(cpu USES wg_cpu wg_test_ptx)
