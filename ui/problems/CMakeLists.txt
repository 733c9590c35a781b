warpglass_library(ui_problems MOC USES wg_ui_common)
