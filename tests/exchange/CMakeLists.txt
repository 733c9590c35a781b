warpglass_test(exchange USES wg_exchange)
