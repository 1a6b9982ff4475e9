return include("without.lua").fence(recipe { extends = "fenced" })
