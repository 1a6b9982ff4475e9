locksim_layer(locksim_cli locksim_models locksim_reports CLI11::CLI11 PkgConfig::xxhash
  Threads::Threads)
locksim_embed(locksim_cli fix_files ${CMAKE_CURRENT_SOURCE_DIR}/analysis fixes.json)
locksim_embed(locksim_cli builtin_scenario_files ${PROJECT_SOURCE_DIR}/scenarios *.json *.lua)
target_compile_definitions(locksim_cli PUBLIC LOCKSIM_VERSION="${PROJECT_VERSION}")

add_executable(locksim main.cpp)
target_link_libraries(locksim PRIVATE locksim_cli)
set_target_properties(locksim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(confirm/confirm.cmake)
