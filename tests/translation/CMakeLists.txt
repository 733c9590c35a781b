find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(pseudo ${CMAKE_CURRENT_BINARY_DIR}/warpglass_pseudo.ts)
add_custom_command(OUTPUT ${pseudo}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/pseudo.py ${WARPGLASS_TEMPLATE} ${pseudo}
    DEPENDS pseudo.py ${WARPGLASS_TEMPLATE} translation-template
    VERBATIM)
warpglass_translation(${pseudo})

warpglass_test(translation OWN_MAIN USES wg_ui_window wg_test_widgets NEEDS warpglass-cli warpglass_pseudo)
target_sources(test_translation PRIVATE ../window/Driver.cpp)
