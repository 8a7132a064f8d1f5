-- Loops that would grow without bound if memory were leaked, or hidden from the collector.
local collect = require "spec.support.collect"
local heap = require "spec.support.heap"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local trials = {}

local IS_FULL = os.getenv "THUD_SOAK" == "full"
local MOST_UNCOLLECTED = 40

-- `make` leaves next to no Lua garbage, so only the C memory can wake the collector. Weak keys
-- count what it has not freed yet.
local function check_bounded(what, times, make)
  local uncollected, most = setmetatable({}, { __mode = "k" }), 0
  collectgarbage()
  for _ = 1, times do
    uncollected[make()] = true
    local count = 0
    for _ in pairs(uncollected) do
      count = count + 1
    end
    most = math.max(most, count)
  end
  assert(most <= MOST_UNCOLLECTED, ("%d %s were held at once"):format(most, what))
end

-- Each float is 0x41xxxxxx: between 8 and 32.
local function packed_points(count)
  local random, floats = new_random(1), {}
  for i = 1, 3 * count do
    floats[i] = string.char(0, random:integer(0, 255), random:integer(0, 255), 0x41)
  end
  return { data = table.concat(floats) }
end

function trials.meshes()
  local vertices = packed_points(3 * (IS_FULL and 10000 or 2000))
  check_bounded("meshes", IS_FULL and 10000 or 100, function()
    return thud.mesh(vertices)
  end)
end

function trials.other_large_objects()
  local vertices, ball = packed_points(3 * 2000), thud.sphere(0, 0, 0, 1)
  local mesh = thud.mesh(vertices)
  local field = thud.heightfield { heights = terrain.hills, columns = 200, rows = 200 }
  local mesh_bytes, field_bytes = mesh:encode(), field:encode()
  for what, make in pairs {
    ["decoded meshes"] = function()
      return thud.decode(mesh_bytes, "thud")
    end,
    ["decoded heightfields"] = function()
      return thud.decode(field_bytes, "thud")
    end,
    ["edited meshes"] = function()
      return mesh:clone():set_vertices(vertices)
    end,
    ["edited heightfields"] = function()
      return field:clone():set_height(1, 1, 5)
    end,
    worlds = function()
      local world = thud.world()
      for i = 1, 300 do
        world:add(i, ball:set_position(3 * i, 0, 0))
      end
      return world
    end,
  } do
    check_bounded(what, 80, make)
  end
end

-- The crowd drifts ever farther, so that cells, ids, events and shapes all come and go.
function trials.frames()
  local frames, alive = IS_FULL and 1000000 or 12000, 32
  local random, world, items, out = new_random(1), thud.world(), {}, {}
  local sight = thud.detector { range = 6, targets = "unit" }
  world:add("floor", thud.plane(0, -1, 0, 0, 1, 0), { layer = "level" })
  local function play(first, last)
    local most = 0
    for frame = first, last do
      local slot, item, x, y, z = frame % alive + 1, {}, random:point(8)
      if items[slot] then
        world:remove(items[slot])
      end
      local shape =
        thud.sphere(x + frame / 4, y, z, random:number(0.2, frame % 50 == 0 and 40 or 1))
      world:add(item, shape, { layer = "unit", reports = frame % 8 == 0 and "unit" or nil })
      items[slot] = item
      if frame % 16 == 0 then
        world:watch(item, sight)
      end
      local other = items[random:integer(1, alive)] or item
      world:set_position(other, z + frame / 4, x, y)
      world[frame % 8 == 0 and "walk" or "follow"](world, item, 0.1, -1, 0)
      if frame % 4 == 0 then
        world:pairs(nil, nil, out)
        for _ in world:events() do
        end
      end
      if frame % 500 == 0 then
        collect()
        -- LuaJIT's heap also holds its traces, which come when they will.
        most = math.max(most, jit and world:stats().bytes or heap.usage())
      end
    end
    return most
  end
  local early, late = play(1, 4000), play(4001, frames)
  assert(late <= 1.25 * early, ("memory grew from %d to %d bytes"):format(early, late))
end

return trials
