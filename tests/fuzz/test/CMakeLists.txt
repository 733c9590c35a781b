warpglass_test(fuzz USES wg_fuzz_targets)
