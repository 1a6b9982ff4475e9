locksim_layer(locksim_cli locksim_models locksim_reports CLI11::CLI11)
locksim_embed(locksim_cli builtin_scenario_files ${PROJECT_SOURCE_DIR}/scenarios *.json *.lua)
