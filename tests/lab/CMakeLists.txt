warpglass_test(lab USES wg_lab wg_compile)
