warpglass_test(window OWN_MAIN USES wg_ui_window wg_test_widgets NEEDS warpglass-cli mock_cuda)
target_compile_definitions(test_window PRIVATE MOCK_CUDA_FOLDER="$<TARGET_FILE_DIR:mock_cuda>")
