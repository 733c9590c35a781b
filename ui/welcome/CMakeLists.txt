warpglass_library(ui_welcome MOC USES wg_ui_lessons)
