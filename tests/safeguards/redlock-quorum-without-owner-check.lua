return include("without.lua").owner_check(recipe { extends = "redlock-quorum" })
