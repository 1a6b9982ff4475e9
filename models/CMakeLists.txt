locksim_layer(locksim_models locksim_sim nlohmann_json::nlohmann_json PkgConfig::luajit
  PkgConfig::utf8proc)
locksim_embed(locksim_models builtin_lua_files ${CMAKE_CURRENT_SOURCE_DIR} *.lua)
