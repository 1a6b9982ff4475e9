return include("without.lua").ttl(recipe { extends = "set-nx-px" })
