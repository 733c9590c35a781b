warpglass_library(ui_lessons MOC USES wg_course wg_ui_document wg_ui_manual)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*)
qt_add_resources(wg_ui_lessons lessons PREFIX / BASE ${resources} FILES ${lessons})
