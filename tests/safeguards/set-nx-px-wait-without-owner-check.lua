return include("without.lua").owner_check(recipe { extends = "set-nx-px-wait" })
