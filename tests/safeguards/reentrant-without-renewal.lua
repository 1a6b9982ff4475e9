return include("without.lua").renewal(recipe { extends = "reentrant" })
