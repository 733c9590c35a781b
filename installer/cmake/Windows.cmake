# What all programs need on Windows: a manifest that makes arguments and paths UTF-8, and a stack as deep as Linux's.

enable_language(RC)
target_sources(wg_options INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/installer/windows/warpglass.rc>)
target_compile_definitions(wg_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS)
if(MINGW)
    target_link_options(wg_options INTERFACE LINKER:--stack,8388608)
else()
    target_link_options(wg_options INTERFACE LINKER:/STACK:8388608 LINKER:/MANIFEST:NO)
endif()
