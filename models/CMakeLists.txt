# What runs in each step of a search is one fully optimised file.
file(GLOB_RECURSE built_apart CONFIGURE_DEPENDS world/*.cpp properties/*.cpp reductions/*.cpp
  encoding/*.cpp system/*.cpp)
add_library(locksim_world OBJECT ${built_apart})
target_link_libraries(locksim_world PRIVATE locksim_sim)
set_target_properties(locksim_world PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
locksim_make_fast(locksim_world)

locksim_layer(locksim_models locksim_sim nlohmann_json::nlohmann_json PkgConfig::luajit
  PkgConfig::nettle PkgConfig::utf8proc)
locksim_embed(locksim_models builtin_lua_files ${CMAKE_CURRENT_SOURCE_DIR} *.lua)
target_sources(locksim_models PRIVATE $<TARGET_OBJECTS:locksim_world>)
