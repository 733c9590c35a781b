if(WARPGLASS_BENCHMARKS)
    add_executable(bench_cpu_start Start.cpp)
    target_link_libraries(bench_cpu_start PRIVATE wg_cpu wg_test_ptx)

    find_package(OpenCL REQUIRED)
    add_executable(bench_opencl OpenClTwin.cpp)
    target_compile_definitions(bench_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_link_libraries(bench_opencl PRIVATE wg_lab OpenCL::OpenCL)
endif()
