warpglass_test(learn OWN_MAIN USES wg_ui_window wg_test_widgets NEEDS warpglass-cli)
target_sources(test_learn PRIVATE ../window/Driver.cpp)
