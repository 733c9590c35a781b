warpglass_test(cells USES wg_cells wg_test_reports)
