# What all programs need on Windows: a manifest that makes arguments and paths UTF-8, and a stack as deep as Linux's.

enable_language(RC)
add_library(wg_resources OBJECT ${PROJECT_SOURCE_DIR}/installer/windows/warpglass.rc)
target_link_libraries(wg_options INTERFACE wg_resources $<TARGET_OBJECTS:wg_resources>)
target_compile_definitions(wg_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS)
if(MINGW)
    target_link_options(wg_options INTERFACE LINKER:--stack,8388608)
    return()
endif()

# The rest is for Microsoft's libraries. They lack 128-bit division, which Clang's own library has.
target_link_options(wg_options INTERFACE LINKER:/STACK:8388608 LINKER:/MANIFEST:NO --rtlib=compiler-rt)

# They cannot demangle the names in PTX either. LLVM's demangler is among the sources in Zig's wheel.
set(abi ${PROJECT_BINARY_DIR}/zig/ziglang/lib/libcxxabi)
if(NOT EXISTS ${abi})
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --require-hashes
        --requirement ${PROJECT_SOURCE_DIR}/installer/windows/zig-wheel.txt --dest ${PROJECT_BINARY_DIR}/zig)
    file(GLOB wheel ${PROJECT_BINARY_DIR}/zig/*.whl)
    file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION ${PROJECT_BINARY_DIR}/zig PATTERNS "ziglang/lib/libcxxabi/*")
endif()
add_library(demangler STATIC ${abi}/src/cxa_demangle.cpp ${abi}/src/abort_message.cpp)
target_include_directories(demangler SYSTEM PUBLIC ${abi}/include)
target_compile_definitions(demangler PUBLIC _LIBCXXABI_DISABLE_VISIBILITY_ANNOTATIONS)
target_link_libraries(wg_options INTERFACE demangler)
