warpglass_library(ui_workspace MOC USES wg_run wg_ui_editor)
