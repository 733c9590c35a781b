# Qt SVG for build-libraries, as a static library without its plugins. The source is Debian 13's, which compiles with
# Qt 6.4, though its own build asks for a newer one.

cmake_minimum_required(VERSION 3.22)
project(QtSvg CXX)
find_package(Qt6 REQUIRED COMPONENTS Gui)

set(headers ${PROJECT_BINARY_DIR}/QtSvg)
file(COPY ${SOURCE}/src/svg/ DESTINATION ${headers} FILES_MATCHING PATTERN "*.h" PATTERN "*_p.h" EXCLUDE PATTERN doc EXCLUDE)
file(COPY ${SOURCE}/src/svg/ DESTINATION ${PROJECT_BINARY_DIR}/own/QtSvg/private FILES_MATCHING PATTERN "*_p.h")
file(WRITE ${headers}/qtsvgexports.h "#define Q_SVG_EXPORT\n")
file(WRITE ${headers}/QSvgRenderer "#include \"qsvgrenderer.h\"\n")
file(WRITE ${headers}/QSvgGenerator "#include \"qsvggenerator.h\"\n")

file(GLOB sources ${SOURCE}/src/svg/*.cpp)
add_library(Svg STATIC ${sources})
set_target_properties(Svg PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME Qt6Svg)
target_compile_definitions(Svg PRIVATE QT_NO_COMPRESS QT_USE_QSTRINGBUILDER)
target_include_directories(Svg
    PRIVATE ${headers} ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/own ${PROJECT_BINARY_DIR}/own/QtSvg
    INTERFACE $<INSTALL_INTERFACE:include/QtSvg>)
target_link_libraries(Svg PUBLIC Qt6::Gui PRIVATE $<BUILD_INTERFACE:Qt6::GuiPrivate>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(Qt6SvgConfigVersion.cmake VERSION ${Qt6_VERSION} COMPATIBILITY AnyNewerVersion)
install(TARGETS Svg EXPORT Qt6SvgConfig)
install(EXPORT Qt6SvgConfig NAMESPACE Qt6:: DESTINATION lib/cmake/Qt6Svg)
install(FILES ${PROJECT_BINARY_DIR}/Qt6SvgConfigVersion.cmake DESTINATION lib/cmake/Qt6Svg)
install(DIRECTORY ${headers} DESTINATION include)
