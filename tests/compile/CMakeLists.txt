warpglass_test(compile USES wg_compile)
