warpglass_test(gpu USES wg_gpu wg_compile)
