# oneTBB has a function named `emit`, which Qt defines as a macro.
warpglass_library(buffer HOT USES wg_base fmt::fmt hwy::hwy TBB::tbb Qt6::Gui SEPARATE Simd.cpp Parallel.cpp)
