return include("without.lua").quorum(recipe { extends = "redlock" })
