warpglass_library(ui_launch MOC USES wg_run wg_ui_common wg_ui_document)
