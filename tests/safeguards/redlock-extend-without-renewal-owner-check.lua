return include("without.lua").renewal_owner_check(recipe { extends = "redlock-extend" })
