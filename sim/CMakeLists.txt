locksim_layer(locksim_sim Threads::Threads PkgConfig::xxhash)
locksim_make_fast(locksim_sim)
