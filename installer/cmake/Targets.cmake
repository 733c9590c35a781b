# One library per folder, and one test program per folder of tests/.

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

add_library(wg_options INTERFACE)
target_include_directories(wg_options INTERFACE ${PROJECT_SOURCE_DIR})
# Contraction is off because the CPU device and the seeded fills must round the same way on every machine.
target_compile_options(wg_options INTERFACE
    -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
    $<$<BOOL:${WARPGLASS_WERROR}>:-Werror>)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Its <fmt/core.h> has dropped fmt::format, and it deprecates the only way that fmt 9 gives a format string's text.
    target_compile_definitions(wg_options INTERFACE FMT_DEPRECATED_HEAVY_CORE FMT_DEPRECATED=)
endif()
if(CMAKE_UNITY_BUILD)
    # GCC takes the sources that a unity build includes for headers, where this warning would be right.
    target_compile_options(wg_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

if(WIN32)
    include(Windows)
endif()

if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    file(GLOB stand_ins ${PROJECT_SOURCE_DIR}/tests/sanitizers/*.cpp)
    add_library(wg_stand_ins OBJECT ${stand_ins})
    target_link_libraries(wg_stand_ins PRIVATE Qt6::Core)
    set_target_properties(wg_stand_ins PROPERTIES UNITY_BUILD OFF)
    link_libraries(wg_stand_ins)
endif()

# Lists the sources of the current folder, with those of the subfolders that have no CMakeLists.txt.
function(warpglass_sources result)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.h)
    file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        list(FILTER sources EXCLUDE REGEX "^${folder}/")
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Adds the subfolders that have a CMakeLists.txt.
function(warpglass_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# warpglass_library(NAME [HOT] [MOC] [USES libraries...] [SEPARATE sources...]) makes wg_NAME of the current folder.
#   HOT       optimise it in every build type
#   MOC       it has Q_OBJECT classes
#   SEPARATE  sources kept out of the unity build, such as those that Highway compiles once per SIMD target
function(warpglass_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HOT;MOC" "" "USES;SEPARATE")
    warpglass_sources(sources)
    add_library(wg_${name} STATIC ${sources})
    target_link_libraries(wg_${name} PUBLIC wg_options ${arg_USES})
    set_target_properties(wg_${name} PROPERTIES AUTOMOC ${arg_MOC})
    if(arg_HOT)
        target_compile_options(wg_${name} PRIVATE -O${WARPGLASS_HOT_LEVEL})
    endif()
    if(arg_SEPARATE)
        set_source_files_properties(${arg_SEPARATE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
endfunction()

# warpglass_test(NAME [MOC] [OWN_MAIN] [USES libraries...] [NEEDS programs...] [FIXTURE name]) makes test_NAME of the
# current folder.
function(warpglass_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC;OWN_MAIN" "FIXTURE" "USES;NEEDS")
    warpglass_sources(sources)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE
        wg_options ${arg_USES} GTest::gtest $<$<NOT:$<BOOL:${arg_OWN_MAIN}>>:GTest::gtest_main>)
    target_compile_definitions(test_${name} PRIVATE WARPGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(test_${name} PRIVATE -O0)
    set_target_properties(test_${name} PROPERTIES AUTOMOC ${arg_MOC})
    if(arg_NEEDS)
        add_dependencies(test_${name} ${arg_NEEDS})
    endif()
    list(TRANSFORM arg_FIXTURE PREPEND "FIXTURES_REQUIRED;")
    gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES TIMEOUT 300 ${arg_FIXTURE})
endfunction()
