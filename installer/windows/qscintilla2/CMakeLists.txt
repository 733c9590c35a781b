# QScintilla for build-libraries, with its C++ lexer alone. Its own build needs a qmake for Windows, and Qt's printing.

cmake_minimum_required(VERSION 3.22)
project(QScintilla CXX)
find_package(Qt6 REQUIRED COMPONENTS Widgets)

file(GLOB sources ${SOURCE}/src/*.cpp ${SOURCE}/src/*.h ${SOURCE}/src/Qsci/*.h ${SOURCE}/scintilla/lexlib/*.cpp
    ${SOURCE}/scintilla/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(qscilexer[a-z0-9]+|qsciprinter|MacPasteboardMime|Catalogue)\\.[a-z]+$")

file(READ ${SOURCE}/scintilla/src/Catalogue.cpp catalogue)
string(REGEX REPLACE "(\n\tLINK_LEXER\\(lm[A-Za-z0-9]+\\);)+" "\nLINK_LEXER(lmCPP); LINK_LEXER(lmNull);" catalogue
    "${catalogue}")
file(WRITE ${PROJECT_BINARY_DIR}/Catalogue.cpp "${catalogue}")

add_library(qscintilla2_qt6 SHARED ${sources} ${PROJECT_BINARY_DIR}/Catalogue.cpp
    ${SOURCE}/src/qscilexercpp.cpp ${SOURCE}/src/Qsci/qscilexercpp.h
    ${SOURCE}/src/qscilexercustom.cpp ${SOURCE}/src/Qsci/qscilexercustom.h
    ${SOURCE}/scintilla/lexers/LexCPP.cpp ${SOURCE}/scintilla/lexers/LexNull.cpp)
set_target_properties(qscintilla2_qt6 PROPERTIES AUTOMOC ON)
target_compile_definitions(qscintilla2_qt6 PRIVATE QSCINTILLA_MAKE_DLL SCINTILLA_QT SCI_LEXER INCLUDE_DEPRECATED_FEATURES)
target_include_directories(qscintilla2_qt6 PRIVATE
    ${SOURCE}/src ${SOURCE}/scintilla/include ${SOURCE}/scintilla/lexlib ${SOURCE}/scintilla/src)
target_precompile_headers(qscintilla2_qt6 PRIVATE <QWidget> <algorithm> <map> <memory> <string> <vector>)
target_link_libraries(qscintilla2_qt6 PRIVATE Qt6::Widgets)

install(TARGETS qscintilla2_qt6)
install(DIRECTORY ${SOURCE}/src/Qsci DESTINATION include)
