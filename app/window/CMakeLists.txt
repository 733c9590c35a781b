add_executable(warpglass WIN32 main.cpp)
target_link_libraries(warpglass PRIVATE wg_ui_window)
target_compile_definitions(warpglass PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
# The window does its compiling and running in warpglass-cli, which it looks for beside itself.
add_dependencies(warpglass warpglass-cli)
install(TARGETS warpglass)
