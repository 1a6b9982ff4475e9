return include("without.lua").ttl(recipe { extends = "redlock" })
