warpglass_library(cpu_isa HOT USES wg_ptx hwy::hwy
    SEPARATE Bits.cpp Compare.cpp Convert.cpp Float.cpp Half.cpp Integer.cpp Shuffle.cpp Target.cpp)
# Loops over a chunk's lanes are left to the compiler, which vectorises a choice between floats only if none can trap.
target_compile_options(wg_cpu_isa PRIVATE -ftree-vectorize -fno-trapping-math)
# Leaves AVX-512, AVX2 and the baseline.
target_compile_definitions(wg_cpu_isa PUBLIC "HWY_DISABLED_TARGETS=(HWY_AVX3_DL|HWY_SSE4|HWY_SSSE3)")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    # These loops touch only their own thread's registers, and instrumenting them takes minutes.
    target_compile_options(wg_cpu_isa PRIVATE -fno-sanitize=thread)
endif()
