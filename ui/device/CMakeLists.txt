warpglass_library(ui_device MOC USES wg_gpu wg_run wg_ui_charts)
