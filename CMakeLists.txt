cmake_minimum_required(VERSION 3.22)
project(Warpglass VERSION 0.1.0 DESCRIPTION "An IDE for CUDA kernels" LANGUAGES CXX)

option(WARPGLASS_TESTS "Build the tests" ON)
option(WARPGLASS_BENCHMARKS "Build the benchmarks" OFF)
option(WARPGLASS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/installer/cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Charts Svg)

include(Targets)
include(Translations)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(Install)

if(WARPGLASS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
