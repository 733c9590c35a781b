warpglass_subfolders()
find_package(xbyak REQUIRED)
warpglass_library(cpu HOT USES wg_device wg_cpu_isa wg_cpu_rewrite TBB::tbb xbyak::xbyak
    SEPARATE simd/MemoryLoops.cpp simd/RowLoops.cpp)
