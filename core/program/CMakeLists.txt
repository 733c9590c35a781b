# The runtime is compiled on the user's machine, against the headers that came with their NVRTC, so we carry its text.
set(embedded "")
foreach(file Wire.h Interface.hxx Channel.cxx HostObjects.cxx Api.cxx Linux.cxx SampleHelpers.hxx)
    file(READ runtime/${file} text)
    string(REPLACE "#pragma once" "" text "${text}")
    cmake_path(GET file STEM name)
    string(APPEND embedded "constexpr std::string_view runtime${name} = R\"embedded(${text})embedded\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime/${file})
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/RuntimeText.new "${embedded}")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/RuntimeText.new RuntimeText.inc COPYONLY)

warpglass_library(program USES wg_host wg_cpu wg_gpu)
target_include_directories(wg_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
