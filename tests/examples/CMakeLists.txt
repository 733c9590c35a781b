warpglass_test(examples USES wg_base Qt6::Core NEEDS warpglass-cli)
target_compile_definitions(test_examples PRIVATE WARPGLASS_CLI="$<TARGET_FILE:warpglass-cli>")
