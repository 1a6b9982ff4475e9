locksim_layer(locksim_reports locksim_sim nlohmann_json::nlohmann_json)
locksim_embed(locksim_reports report_assets ${CMAKE_CURRENT_SOURCE_DIR} *.css *.js)
