return include("without.lua").ttl(recipe { extends = "watch-multi" })
