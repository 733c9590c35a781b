# The window needs only the questions and answers. The engine is a library of its own, for the worker.
warpglass_library(replay USES wg_base wg_buffer fmt::fmt)
add_subdirectory(engine)
