warpglass_test(ptx USES wg_test_ptx)
