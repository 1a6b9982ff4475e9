locksim_layer(locksim_analysis locksim_reports)
locksim_embed(locksim_analysis fix_files ${CMAKE_CURRENT_SOURCE_DIR}/fixes fixes.json)
target_compile_definitions(locksim_analysis PUBLIC LOCKSIM_VERSION="${PROJECT_VERSION}")
include(confirm/confirm.cmake)
