return include("without.lua").renewal(recipe { extends = "redlock-extend" })
