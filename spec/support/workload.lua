-- Work for one of several threads. It uses all of thud, and gives the answers as text that depends
-- only on the seed.
local Scene = require "spec.support.safety.scene"
local calls = require "spec.support.safety.calls"
local exports = require "spec.support.safety.exports"
local new_random = require "spec.support.random"
local samples = require "spec.support.safety.samples"
local thud = require "thud"

local CROWD, FRAMES = 40, 6
local RAYS = 2000 -- enough for raycast_many to start threads of its own

local function numbers(random, count, size)
  local list = {}
  for i = 1, count do
    list[i] = random:number(-size, size)
  end
  return list
end

local function call_everything(seed, random, note)
  calls.with_arguments(function(make_arguments)
    local scene = Scene.new(seed)
    for _, export in ipairs(exports) do
      for _, file in ipairs(calls.reads_files(export) and samples or { false }) do
        local arguments = make_arguments(export, scene, random, { file = file })
        note(export.path, calls.describe(calls.try(export, scene, arguments)))
      end
      -- A call may have emptied the world.
      scene = export.class == "World" and Scene.new(seed) or scene
    end
  end)
end

local function play(random, note)
  local points, world = numbers(random, 2700, 12), thud.world()
  local level = assert(thud.decode(thud.mesh(points):encode(), "thud"))
  local sight = thud.detector { range = 8, targets = "unit", blocked_by = "level" }
  local bodies = { thud.sphere(0, 0, 0, 0.5), thud.hull(numbers(random, 60, 0.6)) }
  world:add("level", level, { layer = "level" })
  for item = 1, CROWD do
    local options = { layer = "unit", reports = "unit", position = { random:point(4) } }
    world:watch(world:add(item, random:pick(bodies), options), sight)
  end
  for _ = 1, FRAMES do
    for item = 1, CROWD do
      note(world[random:pick { "walk", "slide", "follow" }](world, item, random:point(1)))
    end
    for event, a, b in world:events() do
      note(event, a, b)
    end
    note(world:pairs())
  end
  local origins, directions = numbers(random, 3 * RAYS, 12), numbers(random, 3 * RAYS, 1)
  note(level:raycast_many(origins, directions, { threads = 3 }))
end

return function(seed)
  local random, lines = new_random(seed), {}
  local function note(...)
    lines[#lines + 1] = Scene.describe(...)
  end
  call_everything(seed, random, note)
  play(random, note)
  -- Which of a function's names Lua puts in an error depends on the order of a hash table.
  return (table.concat(lines, "\n"):gsub(" to '[%w_.]+'", ""))
end
