warpglass_library(ui_inspector MOC USES wg_cells wg_ui_common)
