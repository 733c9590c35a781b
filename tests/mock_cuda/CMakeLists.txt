# Stands in for NVIDIA's driver in a process whose library path names its folder.
add_library(mock_cuda SHARED MockCuda.cpp)
target_link_libraries(mock_cuda PRIVATE wg_options)
# Like the real driver, it spells its handles' types in its own way.
target_compile_options(mock_cuda PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
if(WIN32)
    # Beside the programs, it would be every test's driver.
    set_target_properties(mock_cuda PROPERTIES
        OUTPUT_NAME nvcuda PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} WINDOWS_EXPORT_ALL_SYMBOLS ON)
endif()
