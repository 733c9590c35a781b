warpglass_library(ui_window MOC USES
    wg_exchange wg_worker wg_ui_charts wg_ui_debugger wg_ui_device wg_ui_docks wg_ui_inspector wg_ui_launch
    wg_ui_output wg_ui_program wg_ui_remote wg_ui_report wg_ui_welcome wg_ui_workspace)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB labs CONFIGURE_DEPENDS ${resources}/*.cu ${resources}/examples/*.cu)
qt_add_resources(wg_ui_window labs PREFIX / BASE ${resources} FILES ${labs} ${resources}/warpglass.svg)
target_compile_definitions(wg_ui_window PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
