# The desktop's files, the man pages and the .deb.

set(here ${CMAKE_CURRENT_LIST_DIR})
install(FILES ${here}/warpglass.desktop DESTINATION share/applications)
install(FILES ${here}/warpglass.xml DESTINATION share/mime/packages)
install(FILES resources/warpglass.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${here}/warpglass.1 ${here}/warpglass-cli.1 DESTINATION share/man/man1)
install(FILES installer/NOTICES.md DESTINATION ${documents} RENAME copyright)

# The portable archive keeps its libraries here. RPATH, unlike RUNPATH, also serves their own needs and Qt's plugins.
foreach(program IN ITEMS warpglass warpglass-cli)
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../lib/warpglass INSTALL_RPATH_USE_LINK_PATH ON)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Warpglass project")
set(CPACK_PACKAGE_DESCRIPTION "Write a kernel, press Run, and see which thread made which cell wrong. It uses an
NVIDIA GPU if there is one, and its own CPU device if not. It needs no CUDA Toolkit.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | clang, qt6-qpa-plugins, libqt6svg6, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
