-- Settings for luacheck, which `npm run lint` runs on every Lua file.
std = "lua51"
include_files = { "**/*.lua" }
exclude_files = { "**/node_modules", "**/dist", ".*/**" }

-- Neither Redis nor Envoy can `require` our files, so shared files are joined in front of each script.
-- This lets each of `paths`, and then `script`, use the top-level locals of the files before it.
local function joinInFront(paths, script, hostGlobals)
  local visible = hostGlobals
  for _, path in ipairs(paths) do
    local settings = { read_globals = {}, ignore = {} }
    for i, name in ipairs(visible) do settings.read_globals[i] = name end
    for line in io.lines(path) do
      local names = line:match("^local function ([%w_]+)") or line:match("^local ([%w_, ]+)") or ""
      for name in names:gmatch("[%w_]+") do
        table.insert(visible, name)
        table.insert(settings.ignore, "211/" .. name) -- "unused": a later file may be what uses it
      end
    end
    files[path] = settings
  end
  files[script].read_globals = visible
end

local shared = {}
for i, name in ipairs({ "state", "fence", "outbox", "answers", "forgotten-ids", "reward" }) do
  shared[i] = "lua/shared/" .. name .. ".lua"
end
joinInFront(shared, "lua/*.lua", { "redis", "cjson", "struct", "KEYS", "ARGV" })

local forwarding = "envoy-filter/forwarding/forwarding.lua"
joinInFront({ "envoy-filter/forwarding/addresses.lua" }, forwarding, { "settings" })
files[forwarding].globals = { "envoy_on_request" }

files["tools/bench"] = { read_globals = { "wrk" }, globals = { "request" } }
