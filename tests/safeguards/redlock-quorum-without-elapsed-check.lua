return include("without.lua").elapsed_check(recipe { extends = "redlock-quorum" })
