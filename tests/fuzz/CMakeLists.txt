# Every build compiles all of this, and test_fuzz runs the seeds. Only the fuzz preset links it with libFuzzer.
add_library(wg_fuzz_targets STATIC Seeds.cpp Targets.cpp)
target_link_libraries(wg_fuzz_targets PUBLIC wg_check wg_exchange wg_program wg_worker wg_test_ptx)
target_compile_definitions(wg_fuzz_targets PRIVATE WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Like the tests: at -O2, GCC 12 takes the protocol's nested variants for uninitialised.
target_compile_options(wg_fuzz_targets PRIVATE -O0)
add_library(wg_fuzz_entry OBJECT Entry.cpp)
target_link_libraries(wg_fuzz_entry PUBLIC wg_options fmt::fmt)
add_subdirectory(test)

if(WARPGLASS_FUZZ)
    foreach(parser buffer compile cpu cpu_rewrite exchange host lab program ptx syntax worker)
        target_compile_options(wg_${parser} PRIVATE -O1 -fsanitize=fuzzer-no-link)
    endforeach()
    target_compile_options(wg_fuzz_entry PRIVATE -O2 -fno-sanitize=all)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE wg_fuzz_entry wg_fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
