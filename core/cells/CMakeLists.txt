warpglass_library(cells USES wg_buffer wg_os TBB::tbb)
# Its loops are written for the vectoriser, which GCC 12 uses in earnest only at this level.
target_compile_options(wg_cells PRIVATE -O3)
