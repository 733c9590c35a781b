warpglass_test(worker OWN_MAIN USES wg_worker NEEDS warpglass-cli)
