# The window needs only the values. The engine that produces them is a library of its own, for the worker.
file(GLOB engine CONFIGURE_DEPENDS engine/*.cpp)
set_source_files_properties(${engine} PROPERTIES HEADER_FILE_ONLY ON)
warpglass_library(run USES wg_buffer wg_gpu wg_os wg_replay wg_compile wg_lab)
add_subdirectory(engine)
