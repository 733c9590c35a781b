if(WARPGLASS_BENCHMARKS)
    add_executable(bench_inspector main.cpp)
    target_link_libraries(bench_inspector PRIVATE wg_ui_inspector wg_ui_charts wg_test_reports wg_test_widgets)
endif()
