locksim_layer(locksim_models locksim_sim nlohmann_json::nlohmann_json PkgConfig::luajit
  PkgConfig::nettle PkgConfig::utf8proc)
locksim_embed(locksim_models builtin_lua_files ${CMAKE_CURRENT_SOURCE_DIR} *.lua)

file(GLOB world_sources CONFIGURE_DEPENDS world/*.cpp)
add_library(locksim_world OBJECT ${world_sources})
target_link_libraries(locksim_world PRIVATE locksim_sim)
locksim_batch_by_folder(locksim_world)
locksim_make_fast(locksim_world)
target_sources(locksim_models PRIVATE $<TARGET_OBJECTS:locksim_world>)
