-- What `luarocks test` runs: scripts/test, for the Lua that LuaRocks is set up for.
local words = { "scripts/test", jit and "jit" or _VERSION:match "%d%.%d" }
for _, argument in ipairs(arg) do
  words[#words + 1] = "'" .. argument:gsub("'", [['\'']]) .. "'"
end

-- Lua 5.1 gives the exit status, and later versions give true for success.
local status = os.execute(table.concat(words, " "))
os.exit((status == true or status == 0) and 0 or 1)
