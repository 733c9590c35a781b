warpglass_test(ui_device OWN_MAIN USES wg_ui_device wg_worker wg_test_widgets NEEDS warpglass-cli)
