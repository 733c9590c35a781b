warpglass_library(ui_charts MOC USES wg_cells wg_run wg_ui_common Qt6::Charts Qt6::Svg)
