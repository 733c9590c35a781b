warpglass_test(host USES wg_host)
