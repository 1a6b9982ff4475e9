std = "luajit"
max_line_length = 100
self = false
exclude_files = { "build*/" }

-- The API of docs/recipes.md.
read_globals = {
  "recipe", "workload", "database", "script", "include",
  "redis", "server", "db", "host", "receive", "clear_inbox",
  "now", "wall_clock", "sleep", "unique", "choose", "client_id", "process_id",
  "task", "signal", "wait",
  "queueing", "renewed", "lost", "note", "check",
  "acquire", "work", "downgrade", "release",
  "KEYS", "ARGV",
}
globals = { "shared", "ledger" }
