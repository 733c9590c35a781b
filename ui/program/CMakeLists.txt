warpglass_library(ui_program MOC USES wg_run wg_ui_common)
