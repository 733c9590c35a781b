find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

warpglass_subfolders()
