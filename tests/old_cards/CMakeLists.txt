# These need the NVRTC that the packages carry, whichever one the build found.
add_test(NAME old_cards.FetchNvrtc COMMAND ${CMAKE_COMMAND} -DROOT=${WARPGLASS_WHEELS_ROOT}
    -P ${PROJECT_SOURCE_DIR}/installer/cmake/NvrtcWheels.cmake)
set_tests_properties(old_cards.FetchNvrtc PROPERTIES FIXTURES_SETUP wheels)

warpglass_test(old_cards USES wg_compile FIXTURE wheels)
target_compile_definitions(test_old_cards PRIVATE WARPGLASS_WHEELS_ROOT="${WARPGLASS_WHEELS_ROOT}")
