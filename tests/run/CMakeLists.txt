warpglass_test(run USES wg_run_engine)
