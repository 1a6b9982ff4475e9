# Of the models, only their plain data: .ci/check-layers sees to that.
locksim_layer(locksim_reports locksim_models)
locksim_embed(locksim_reports report_assets ${CMAKE_CURRENT_SOURCE_DIR} *.css *.js)
