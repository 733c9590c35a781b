warpglass_test(syntax USES wg_syntax)
