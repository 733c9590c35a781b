warpglass_library(ui_debugger MOC USES wg_replay wg_worker wg_ui_charts wg_ui_editor)
