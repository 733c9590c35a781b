warpglass_library(ui_common MOC USES wg_base Qt6::Widgets Qt6::Svg)
qt_add_resources(wg_ui_common icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/icons.svg)
