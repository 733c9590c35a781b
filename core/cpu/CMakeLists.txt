warpglass_subfolders()
warpglass_library(cpu HOT USES wg_device wg_cpu_isa wg_cpu_rewrite TBB::tbb
    SEPARATE simd/MemoryLoops.cpp simd/RowLoops.cpp)
