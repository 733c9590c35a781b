warpglass_library(test_cluster USES Qt6::Core)
target_compile_definitions(wg_test_cluster PRIVATE
    UNPACK_SERVERS="${CMAKE_CURRENT_SOURCE_DIR}/unpack-servers" SERVERS_FOLDER="${PROJECT_BINARY_DIR}/servers"
    PROGRAMS_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
