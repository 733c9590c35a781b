warpglass_test(worker OWN_MAIN USES wg_worker NEEDS warpglass-cli mock_cuda)
target_compile_definitions(test_worker PRIVATE MOCK_CUDA_FOLDER="$<TARGET_FILE_DIR:mock_cuda>")
