# Stands in for NVIDIA's driver in a process whose LD_LIBRARY_PATH names its folder.
add_library(mock_cuda SHARED MockCuda.cpp)
target_link_libraries(mock_cuda PRIVATE wg_options)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
