include(Nvrtc)
warpglass_library(compile USES wg_buffer wg_ptx wg_syntax fmt::fmt Qt6::Core)
set_property(SOURCE NvrtcLocations.cpp PROPERTY COMPILE_DEFINITIONS WARPGLASS_NVRTC_ROOT="${WARPGLASS_NVRTC_ROOT}")
