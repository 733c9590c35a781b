# warpglass_fetch_wheels(ROOT) unpacks NVIDIA's wheels of NVRTC and its headers in ROOT, unless they are there.
# As a script: cmake -DROOT=FOLDER -P NvrtcWheels.cmake

function(warpglass_fetch_wheels root)
    set(requirements ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvrtc-wheels.txt)
    file(SHA256 ${requirements} wanted)
    if(EXISTS "${root}/${wanted}.stamp")
        return()
    endif()

    message(STATUS "Downloading NVIDIA's wheels of NVRTC 12.9 and its headers (200 MB)")
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    set(scratch "${root}-wheels")
    if(WIN32)
        set(platform --platform win_amd64)
    endif()
    execute_process(
        COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:
            ${platform} --require-hashes --requirement ${requirements} --dest "${scratch}"
        RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "pip could not download NVRTC. Check that pip is installed and the network is up.")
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

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
    warpglass_fetch_wheels("${ROOT}")
endif()
