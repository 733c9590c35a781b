warpglass_test(window OWN_MAIN USES wg_ui_window wg_test_widgets NEEDS warpglass-cli)
