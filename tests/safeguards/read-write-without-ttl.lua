return include("without.lua").ttl(recipe { extends = "read-write" })
