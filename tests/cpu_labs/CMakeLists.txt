warpglass_test(cpu_labs USES Qt6::Core wg_cpu wg_test_ptx NEEDS warpglass-cli)
target_compile_definitions(test_cpu_labs PRIVATE WARPGLASS_CLI="$<TARGET_FILE:warpglass-cli>")
