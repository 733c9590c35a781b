# QScintilla ships no CMake package. It installs beside Qt, and this defines QScintilla::QScintilla for it.

get_target_property(qt_includes Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
find_path(QScintilla_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${qt_includes})
find_library(QScintilla_LIBRARY NAMES qscintilla2_qt6 qscintilla2-qt6 HINTS ${Qt6_DIR}/../..)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(QScintilla REQUIRED_VARS QScintilla_LIBRARY QScintilla_INCLUDE_DIR)

if(QScintilla_FOUND AND NOT TARGET QScintilla::QScintilla)
    add_library(QScintilla::QScintilla UNKNOWN IMPORTED GLOBAL)
    set_target_properties(QScintilla::QScintilla PROPERTIES
        IMPORTED_LOCATION ${QScintilla_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${QScintilla_INCLUDE_DIR}
        INTERFACE_COMPILE_DEFINITIONS $<$<PLATFORM_ID:Windows>:QSCINTILLA_DLL>
        INTERFACE_LINK_LIBRARIES Qt6::Widgets)
endif()
