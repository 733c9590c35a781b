# The window links only the client's end.
file(GLOB server CONFIGURE_DEPENDS server/*.cpp)
set_source_files_properties(${server} PROPERTIES HEADER_FILE_ONLY ON)
warpglass_library(worker MOC USES wg_cells wg_run wg_compile wg_lab wg_language Qt6::Core)
target_compile_definitions(wg_worker PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
add_subdirectory(server)
