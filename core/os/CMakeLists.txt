warpglass_library(os USES wg_base TBB::tbb)
