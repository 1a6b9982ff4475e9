locksim_layer(locksim_sim Threads::Threads PkgConfig::xxhash PkgConfig::utf8proc)
locksim_make_fast(locksim_sim)
