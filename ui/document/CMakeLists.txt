find_package(QScintilla REQUIRED)
warpglass_library(ui_document MOC USES wg_compile wg_lab QScintilla::QScintilla)
