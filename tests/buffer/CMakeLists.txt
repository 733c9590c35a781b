warpglass_test(buffer USES wg_buffer)
