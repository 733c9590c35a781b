warpglass_library(ui_docks MOC USES wg_ui_common)
