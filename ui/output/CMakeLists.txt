warpglass_library(ui_output MOC USES wg_ui_common)
