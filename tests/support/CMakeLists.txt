add_library(wg_test_ptx STATIC Ptx.cpp)
target_link_libraries(wg_test_ptx PUBLIC wg_compile)
