return include("without.lua").ttl(recipe { extends = "reentrant" })
