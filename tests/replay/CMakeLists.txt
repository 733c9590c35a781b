warpglass_test(replay USES wg_run_engine Qt6::Core NEEDS warpglass-cli)
target_compile_definitions(test_replay PRIVATE WARPGLASS_CLI="$<TARGET_FILE:warpglass-cli>")
