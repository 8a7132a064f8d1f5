-- Ways of loading thud, each of which needs a Lua state that has not loaded it yet.
local trials = {}

local function check_works(thud)
  local world, ball = thud.world(), thud.sphere(0, 0, 0, 1)
  world:add("ball", ball)
  for _ = 1, 200 do
    assert(ball:raycast(3, 0, 0, -1, 0, 0) == 2 and world:raycast(3, 0, 0, -1, 0, 0) == "ball")
  end
  return world, ball
end

local function is_fast(thud)
  return debug.getinfo(thud.world().raycast).what == "Lua"
end

function trials.twice()
  local first = require "thud"
  local was_fast, world, ball = is_fast(first), check_works(first)
  for _, names in ipairs { { "thud" }, { "thud", "thud.core" } } do
    for _, name in ipairs(names) do
      package.loaded[name] = nil
    end
    local again = require "thud"
    local new_world, new_ball = check_works(again)
    assert(is_fast(again) == was_fast and rawget(again, "handover") == nil)
    assert(new_ball.raycast(ball, again.vec3(3, 0, 0), first.vec3.left) == 2)
    assert(ball.raycast(new_ball, again.vec3(3, 0, 0), first.vec3.left) == 2)
    assert(world.nearest(new_world, 0, 0, 0, 1) == new_world.nearest(world, 0, 0, 0, 1))
  end
end

function trials.without_ffi()
  package.loaded.ffi, package.preload.ffi = nil, nil
  local thud = require "thud"
  check_works(thud)
  assert(not is_fast(thud))
end

function trials.with_the_jit_off()
  if jit then
    jit.off()
  end
  local thud = require "thud"
  check_works(thud)
  assert(not is_fast(thud))
end

function trials.helpers_on_first_use()
  local thud, stand_in = require "thud", {}
  assert(not package.loaded["thud.love"] and not package.loaded["thud.debug"])
  package.preload["thud.love"] = function()
    return stand_in
  end
  package.preload["thud.debug"] = package.preload["thud.love"]
  assert(thud.love == stand_in and thud.debug == stand_in and thud.other == nil)
end

-- Raises ENOUGH_MEMORY if no request was refused. LuaJIT itself leaks if it runs short while it
-- loads Lua source, and crashes in `require "ffi"`, so there only the C module is tried.
function trials.short_of_memory(granted)
  local heap = require "spec.support.heap"
  heap.refuse(tonumber(granted), 1e9)
  local is_loaded, message = pcall(require, jit and "thud.core" or "thud")
  assert(heap.refuse(0, 0) > 0, "ENOUGH_MEMORY")
  assert(is_loaded or message:find "memory", message)
  for name, value in pairs(package.loaded) do
    -- Lua 5.1 leaves a mark that refuses a second try.
    if name:find "^thud" and type(value) ~= "table" and type(value) ~= "function" then
      package.loaded[name] = nil
    end
  end
  check_works(require "thud")
end

return trials
