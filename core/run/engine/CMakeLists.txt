warpglass_library(run_engine USES wg_run wg_check wg_compile wg_cpu wg_host wg_lab wg_program wg_replay_engine)
