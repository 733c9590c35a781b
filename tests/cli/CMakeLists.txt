warpglass_test(cli USES Qt6::Core NEEDS warpglass-cli mock_cuda)
target_compile_definitions(test_cli PRIVATE
    WARPGLASS_CLI="$<TARGET_FILE:warpglass-cli>" MOCK_CUDA_FOLDER="$<TARGET_FILE_DIR:mock_cuda>")
