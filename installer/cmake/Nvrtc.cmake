# Sets WARPGLASS_NVRTC_ROOT to a folder with NVRTC and its headers: an installed CUDA Toolkit if there is one, else
# NVIDIA's wheels, unpacked in the build folder. The programs load NVRTC at run time, so nothing links against it.

set(WARPGLASS_NVRTC_SOURCE auto CACHE STRING "Where NVRTC comes from: auto, wheels, or none (found at run time only)")
set_property(CACHE WARPGLASS_NVRTC_SOURCE PROPERTY STRINGS auto wheels none)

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

function(warpglass_fetch_wheels root)
    set(requirements ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvrtc-wheels.txt)
    file(SHA256 ${requirements} wanted)
    if(EXISTS "${root}/${wanted}.stamp")
        return()
    endif()

    message(STATUS "No CUDA Toolkit is used: downloading NVIDIA's wheels of NVRTC 12.9 and its headers (200 MB)")
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    set(scratch "${root}-wheels")
    execute_process(
        COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:
            --require-hashes --requirement ${requirements} --dest "${scratch}"
        RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "pip could not download NVRTC. Check that pip is installed and the network is up, or "
            "install the CUDA Toolkit (12.9 or later).")
    endif()

    file(REMOVE_RECURSE "${root}")
    file(GLOB wheels "${scratch}/*.whl")
    foreach(wheel IN LISTS wheels)
        file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${scratch}" PATTERNS "nvidia/*/include/*" "*.dist-info/*")
        if(wheel MATCHES "nvidia_cuda_nvrtc[^/]*$")
            file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${scratch}")
        endif()
    endforeach()
    file(GLOB includes "${scratch}/nvidia/*/include")
    file(COPY ${includes} DESTINATION "${root}" PATTERN "*.py" EXCLUDE)
    file(GLOB libraries "${scratch}/nvidia/cuda_nvrtc/*/*nvrtc*.so.*" "${scratch}/nvidia/cuda_nvrtc/*/nvrtc*.dll")
    file(COPY ${libraries} DESTINATION "${root}/lib" PATTERN "*.alt.*" EXCLUDE)
    file(GLOB_RECURSE licences "${scratch}/*.dist-info/License.txt")
    foreach(licence IN LISTS licences)
        string(REGEX REPLACE ".*/(nvidia_[a-z0-9_]+)-[^/]*dist-info/.*" "\\1" package "${licence}")
        file(COPY "${licence}" DESTINATION "${root}/licenses/${package}")
    endforeach()
    file(REMOVE_RECURSE "${scratch}")
    file(TOUCH "${root}/${wanted}.stamp")
endfunction()

set(nvrtc_root "")
if(WARPGLASS_NVRTC_SOURCE STREQUAL "auto")
    warpglass_find_toolkit(nvrtc_root)
endif()
if(NOT nvrtc_root AND NOT WARPGLASS_NVRTC_SOURCE STREQUAL "none")
    set(nvrtc_root "${PROJECT_BINARY_DIR}/nvrtc")
    warpglass_fetch_wheels("${nvrtc_root}")
    install(DIRECTORY "${nvrtc_root}" DESTINATION lib/warpglass PATTERN "*.stamp" EXCLUDE)
endif()
set(WARPGLASS_NVRTC_ROOT "${nvrtc_root}" CACHE INTERNAL "The folder of NVRTC and its headers")
message(STATUS "NVRTC: ${WARPGLASS_NVRTC_ROOT}")
