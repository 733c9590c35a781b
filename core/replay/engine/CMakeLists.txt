warpglass_library(replay_engine HOT USES wg_replay wg_check wg_compile wg_cpu wg_lab wg_run)
