-- Assertions that the specs share. They are plain Lua, as luassert is too slow for big loops.
local check = {}

function check.near(expected, actual, tolerance, what)
  assert(type(what) ~= "number", "a call's extra results were taken for the tolerance")
  if type(actual) ~= "number" or not (math.abs(expected - actual) <= (tolerance or 1e-9)) then
    error(("%s: expected %.17g, got %s"):format(what or "value", expected, tostring(actual)), 2)
  end
end

-- `actual` is usually a call's results in braces, and may be longer than `expected`.
function check.all_near(expected, actual, tolerance, what)
  for i = 1, #expected do
    check.near(expected[i], actual[i], tolerance, ("%s %d"):format(what or "value", i))
  end
end

-- The same for two calls' results, where a miss must be matched by a miss.
function check.same_results(expected, actual, tolerance, what)
  check.near(#expected, #actual, 0, ("the count of %s"):format(what or "results"))
  check.all_near(expected, actual, tolerance, what)
end

-- The call must raise an error whose message holds `text`.
function check.raises(text, call, ...)
  local ok, message = pcall(call, ...)
  if ok then
    error(("expected an error with %q, but none was raised"):format(text), 2)
  elseif not tostring(message):find(text, 1, true) then
    error(("expected an error with %q, got: %s"):format(text, tostring(message)), 2)
  end
end

local function growth_in_bytes(call, times)
  collectgarbage("stop")
  local before = collectgarbage("count")
  for i = 1, times do
    call(i)
  end
  local growth = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  return growth
end

-- Once warm, a whole round of calls must allocate nothing. Warming can take a few rounds, because
-- LuaJIT counts the traces it compiles as Lua memory.
function check.no_garbage(call, times)
  local growth
  for _ = 1, 12 do
    growth = growth_in_bytes(call, times or 1000)
    if growth <= 0 then
      return
    end
  end
  error(("a round of calls made %d bytes of garbage"):format(growth), 2)
end

return check
