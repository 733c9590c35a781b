warpglass_library(ui_remote MOC USES wg_ui_common)
