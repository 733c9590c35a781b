add_library(wg_test_ptx STATIC Ptx.cpp)
target_link_libraries(wg_test_ptx PUBLIC wg_compile)

add_library(wg_test_reports STATIC Reports.cpp)
target_link_libraries(wg_test_reports PUBLIC wg_run)
target_compile_options(wg_test_reports PRIVATE -O2)

# It has the main() of the tests that show widgets.
add_library(wg_test_widgets STATIC Widgets.cpp WidgetsMain.cpp)
target_link_libraries(wg_test_widgets PUBLIC wg_ui_common Qt6::Test GTest::gtest)
set_target_properties(wg_test_widgets PROPERTIES UNITY_BUILD OFF)
