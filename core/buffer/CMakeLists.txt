warpglass_library(buffer HOT USES wg_base fmt::fmt hwy::hwy TBB::tbb Qt6::Gui SEPARATE Simd.cpp)
