warpglass_test(lessons USES Qt6::Core NEEDS warpglass-cli)
target_compile_definitions(test_lessons PRIVATE WARPGLASS_CLI="$<TARGET_FILE:warpglass-cli>")
