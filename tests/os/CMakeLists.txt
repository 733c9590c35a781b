warpglass_test(os USES wg_os)
