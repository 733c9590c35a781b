# Sets WARPGLASS_NVRTC_ROOT to a folder with NVRTC and its headers: an installed CUDA Toolkit if there is one, else
# NVIDIA's wheels, unpacked in the build folder. The programs load NVRTC at run time, so nothing links against it.

set(WARPGLASS_NVRTC_SOURCE auto CACHE STRING "Where NVRTC comes from: auto, wheels, or none (found at run time only)")
set_property(CACHE WARPGLASS_NVRTC_SOURCE PROPERTY STRINGS auto wheels none)

include(NvrtcWheels)
set(WARPGLASS_WHEELS_ROOT "${PROJECT_BINARY_DIR}/nvrtc" CACHE INTERNAL "Where the wheels are unpacked")

function(warpglass_find_toolkit result)
    foreach(root IN ITEMS "${CUDAToolkit_ROOT}" "$ENV{CUDA_PATH}" "$ENV{CUDA_HOME}" /usr/local/cuda /opt/cuda)
        if(NOT root OR NOT EXISTS "${root}/include/cuda_fp16.h")
            continue()
        endif()
        cmake_path(CONVERT "${root}" TO_CMAKE_PATH_LIST root)
        # Only the builtins library has the minor version in its name on every platform.
        file(GLOB builtins "${root}/lib*/libnvrtc-builtins.so.*" "${root}/bin/nvrtc-builtins64_*.dll"
            "${root}/bin/x64/nvrtc-builtins64_*.dll")
        if(builtins MATCHES "(\\.so\\.|64_)(12\\.?9|1[3-9])")
            set(${result} "${root}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()

set(nvrtc_root "")
if(WARPGLASS_NVRTC_SOURCE STREQUAL "auto")
    warpglass_find_toolkit(nvrtc_root)
endif()
if(NOT nvrtc_root AND NOT WARPGLASS_NVRTC_SOURCE STREQUAL "none")
    set(nvrtc_root "${WARPGLASS_WHEELS_ROOT}")
    warpglass_fetch_wheels("${nvrtc_root}")
endif()
# What is installed carries the wheels' NVRTC even where a toolkit served the build, since CUDA 13 dropped older cards.
if(NOT WARPGLASS_NVRTC_SOURCE STREQUAL "none")
    if(NOT nvrtc_root STREQUAL WARPGLASS_WHEELS_ROOT)
        install(CODE "include([[${CMAKE_CURRENT_LIST_DIR}/NvrtcWheels.cmake]])
            warpglass_fetch_wheels([[${WARPGLASS_WHEELS_ROOT}]])")
    endif()
    install(DIRECTORY "${WARPGLASS_WHEELS_ROOT}" DESTINATION lib/warpglass PATTERN "*.stamp" EXCLUDE)
endif()
set(WARPGLASS_NVRTC_ROOT "${nvrtc_root}" CACHE INTERNAL "The folder of NVRTC and its headers")
message(STATUS "NVRTC: ${WARPGLASS_NVRTC_ROOT}")
