warpglass_library(ui_manual MOC USES wg_ui_common)

set(root ${PROJECT_SOURCE_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${root}/*.md ${root}/LICENSE ${root}/docs/*.md ${root}/installer/*.md)
file(GLOB pictures CONFIGURE_DEPENDS ${root}/docs/images/*)
qt_add_resources(wg_ui_manual manual_pages PREFIX /manual BASE ${root} FILES ${pages})
qt_add_resources(wg_ui_manual manual_pictures PREFIX /manual BASE ${root} FILES ${pictures})
