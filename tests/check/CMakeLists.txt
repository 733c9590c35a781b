warpglass_test(check USES wg_check wg_test_ptx)
