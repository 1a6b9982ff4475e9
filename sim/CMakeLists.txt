locksim_layer(locksim_sim Threads::Threads PkgConfig::xxhash)
