locksim_layer(locksim_cli locksim_analysis CLI11::CLI11)
locksim_embed(locksim_cli builtin_scenario_files ${PROJECT_SOURCE_DIR}/scenarios *.json *.lua)

add_executable(locksim main.cpp)
target_link_libraries(locksim PRIVATE locksim_cli)
set_target_properties(locksim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
