locksim_layer(locksim_reports nlohmann_json::nlohmann_json PkgConfig::utf8proc)
locksim_embed(locksim_reports report_assets ${CMAKE_CURRENT_SOURCE_DIR} *.css *.js)
