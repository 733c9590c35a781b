find_package(CLI11 REQUIRED)

warpglass_sources(sources)
add_executable(warpglass-cli ${sources})
target_link_libraries(warpglass-cli PRIVATE wg_worker_server wg_course wg_exchange CLI11::CLI11)
target_compile_definitions(warpglass-cli PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
install(TARGETS warpglass-cli)
