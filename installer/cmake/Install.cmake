# What is installed besides the programs and NVRTC, on every system.

set(documents share/doc/warpglass)
install(DIRECTORY resources/examples resources/lessons DESTINATION share/warpglass)
install(FILES README.md CHANGELOG.md LICENSE installer/NOTICES.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})

# The notices of the libraries whose headers are compiled into the programs, as the build system's packages have them.
foreach(library IN ITEMS cli11 fmt hwy random123 tbb xbyak)
    install(FILES /usr/share/doc/lib${library}-dev/copyright DESTINATION ${documents}/licenses RENAME ${library}
        OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-3
    DESTINATION ${documents}/licenses OPTIONAL)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    include(${PROJECT_SOURCE_DIR}/installer/linux/Linux.cmake)
endif()
