---Scenes whose cost could grow faster than their size. A row is a large one over a small one.
local measure = require "bench.measure"
local new_random = require "spec.support.random"
local thud = require "thud"

local TENFOLD_TARGET = 15
local AREA_EACH = 16
local BALL = thud.sphere(0, 0, 0, 0.5)
local CAPSULE = thud.capsule(0, -0.5, 0, 0, 0.5, 0, 0.4)
local BOX = thud.aabb(-0.4, -0.9, -0.4, 0.4, 0.9, 0.4)

---@class bench.Bodies
---@field world thud.World
---@field items integer[]
---@field positions number[] Flat.

---@param count integer
---@param shape thud.Shape
---@param place fun(random: any): number, number, number
---@return bench.Bodies
local function new_bodies(count, shape, place)
  local world, items, positions, random = thud.world(), {}, {}, new_random(5)
  for i = 1, count do
    local x, y, z = place(random)
    items[i] = world:add(i, shape, { position = { x, y, z }, layer = "unit" })
    positions[3 * i - 2], positions[3 * i - 1], positions[3 * i] = x, y, z
  end
  return { world = world, items = items, positions = positions }
end

---@param area number
---@return fun(random: any): number, number, number
local function on_square(area)
  local side = math.sqrt(area)
  return function(random)
    return random:number(0, side), 0, random:number(0, side)
  end
end

---@return number, number, number
local function on_one_point()
  return 0, 0.91, 0
end

---Moves every body a little, to and fro, so that `pairs` cannot reuse its last answer.
---@param bodies bench.Bodies
---@return fun()
local function shaker(bodies)
  local positions, step = bodies.positions, 0.01
  return function()
    step = -step
    for j = 1, #positions, 3 do
      positions[j] = positions[j] + step
    end
    bodies.world:set_positions(bodies.items, positions)
  end
end

---A side that times the first use of a scene, and so makes a new one for each run.
---@param make fun(): bench.Bodies
---@param use fun(bodies: bench.Bodies)
---@return bench.Side
local function first_use(make, use)
  local bodies
  return {
    count = 1000,
    before = function()
      bodies = make()
      collectgarbage()
    end,
    run = function()
      use(bodies)
    end,
  }
end

---@param count integer
---@return bench.Side
local function walk_from_a_point(count)
  return first_use(function()
    local bodies = new_bodies(count, CAPSULE, on_one_point)
    bodies.world:add("floor", thud.aabb(-100, -1, -100, 100, 0, 100), { layer = "level" })
    return bodies
  end, function(bodies)
    for i = 1, count do
      bodies.world:walk(i, 0.05, -0.05, 0)
    end
  end)
end

---They wait in their first step, so the second is timed too.
---@param count integer
---@return bench.Side
local function boxes_near_a_point(count)
  return first_use(function()
    local bodies = new_bodies(count, BOX, on_square(4))
    bodies.world:add("floor", thud.aabb(-100, -2, -100, 100, -0.91, 100), { layer = "level" })
    return bodies
  end, function(bodies)
    for step = 0, 2 * count - 1 do
      bodies.world:walk(step % count + 1, 0.05, -0.05, 0)
    end
  end)
end

---@param count integer
---@return bench.Side
local function detect_on_a_point(count)
  local bodies, out = new_bodies(count, BALL, on_one_point), {}
  local detector = thud.detector { range = 5 }
  return {
    count = 1000,
    run = function()
      bodies.world:detect_many(bodies.items, detector, out)
    end,
  }
end

---@param count integer
---@return bench.Side
local function watch_on_a_point(count)
  local detector = thud.detector { range = 5 }
  return first_use(function()
    local bodies = new_bodies(count, BALL, on_one_point)
    for i = 1, count do
      bodies.world:watch(i, detector)
    end
    return bodies
  end, function(bodies)
    local spotted = 0
    for _ in bodies.world:events() do
      spotted = spotted + 1
    end
    measure.agree(spotted == count, "%d of %d have spotted another", spotted, count)
  end)
end

---@param count integer
---@return bench.Side
local function ten_watchers_of(count)
  local world = new_bodies(count, BALL, on_square(count * AREA_EACH)).world
  local detector = thud.detector { range = 8 }
  for i = 1, count do
    world:watch(i, detector)
  end
  local function drain(budget)
    local seen = 0
    for _ in world:events(budget) do
      seen = seen + 1
    end
    return seen
  end
  drain()
  return {
    count = 1000 * 100,
    run = function()
      for _ = 1, 100 do
        drain(10)
      end
    end,
  }
end

---As many units as walls, which are 200 long. There is one of each to 100 square units.
---@param count integer
---@return bench.Side
local function pairs_with_walls(count)
  local place, random, out = on_square(count * 100), new_random(6), {}
  local bodies = new_bodies(count, BALL, place)
  for i = 1, count do
    local turn = thud.quat.from_axis_angle(0, 1, 0, random:pick { -1, 1 } * math.pi / 4)
    local wall = thud.obb({ place(random) }, { 100, 2, 0.1 }, turn)
    bodies.world:add(-i, wall, { layer = "wall" })
  end
  return {
    count = 1000,
    before = shaker(bodies),
    run = function()
      bodies.world:pairs("unit", "wall", out)
    end,
  }
end

---The tower is 100 units wide, with 500 items on each floor.
---@param count integer
---@return bench.Side
local function pairs_in_a_tower(count)
  local bodies, out =
    new_bodies(count, BALL, function(random)
      return random:number(0, 100), 3 * random:integer(1, count / 500), random:number(0, 100)
    end), {}
  return {
    count = 1000,
    before = shaker(bodies),
    run = function()
      bodies.world:pairs(nil, nil, out)
    end,
  }
end

---@param count integer
---@return bench.Side
local function first_query(count)
  return first_use(function()
    return new_bodies(count, BALL, on_square(count * AREA_EACH))
  end, function(bodies)
    bodies.world:raycast(0, 0, 0, 1, 0, 1, 10)
  end)
end

---@param world thud.World
---@param rotations number[] The sine and the cosine of half of each angle.
local function turn_each(world, rotations)
  for i = 1, #rotations / 2 do
    world:set_rotation(i, 0, rotations[2 * i - 1], 0, rotations[2 * i])
  end
end

---@return bench.Bodies
---@return fun() turn Gives each another angle than the last time.
local function turning_capsules()
  local count, random, rotations, turns = 10000, new_random(7), { {}, {} }, 0
  local bodies = new_bodies(count, CAPSULE, on_square(count * AREA_EACH))
  for _, list in ipairs(rotations) do
    for i = 1, count do
      local half_angle = random:number(0, math.pi)
      list[2 * i - 1], list[2 * i] = math.sin(half_angle), math.cos(half_angle)
    end
  end
  return bodies,
    function()
      turns = turns + 1
      turn_each(bodies.world, rotations[turns % 2 + 1])
    end
end

---@return bench.Contest
local function turning()
  local bodies, turn = turning_capsules()
  local count, positions, step = #bodies.items, bodies.positions, 1 / 12
  local move = {
    count = count,
    repeats = 4,
    before = function()
      step = -step
      for j = 1, #positions, 3 do
        positions[j] = positions[j] + step
      end
    end,
    run = function()
      bodies.world:set_positions(bodies.items, positions)
    end,
  }
  return { ours = { count = count, repeats = 4, run = turn }, theirs = { move } }
end

---@return number after
---@return number before
local function bytes_of_turning()
  local bodies, turn = turning_capsules()
  local before = bodies.world:stats().bytes
  turn()
  measure.agree(select(2, bodies.world:rotation(1)) ~= 0, "the capsules have not turned")
  return bodies.world:stats().bytes / #bodies.items, before / #bodies.items
end

---@param name string
---@param title string With %s for the size.
---@param side fun(count: integer): bench.Side Its `count` gives microseconds.
---@param small integer
---@param large integer
---@param target number?
---@return bench.Row
local function row(name, title, side, small, large, target)
  local function with_comma(count)
    return (tostring(count):gsub("(%d)(%d%d%d)$", "%1,%2"))
  end
  return {
    name = name,
    title = title:format(with_comma(large)),
    against = with_comma(small),
    unit = "µs",
    target = target or TENFOLD_TARGET,
    contest = function()
      return { ours = side(large), theirs = { side(small) } }
    end,
  }
end

return {
  row("growth-walk", "first walk of %s capsules on one point", walk_from_a_point, 10, 100),
  row("growth-wave", "first walk of %s capsules on one point", walk_from_a_point, 500, 5000),
  row("growth-boxes", "first two walks of %s boxes near one point", boxes_near_a_point, 500, 5000),
  row("growth-watch", "first events of %s watchers on one point", watch_on_a_point, 500, 5000),
  row("growth-detect", "detect_many of %s items on one point", detect_on_a_point, 500, 5000),
  row("growth-events", "events(10) among %s watchers", ten_watchers_of, 1000, 100000, 1.5),
  row("growth-walls", "pairs of units and %s diagonal walls", pairs_with_walls, 1000, 10000),
  row("growth-tower", "pairs of %s items in a tower", pairs_in_a_tower, 10000, 100000),
  row("growth-first-query", "first query after adding %s items", first_query, 10000, 100000),
  {
    name = "growth-turning",
    title = "set_rotation of 10,000 upright capsules",
    against = "set_positions",
    unit = "ns an item",
    target = 2,
    contest = turning,
  },
  {
    name = "growth-turning-bytes",
    title = "memory after turning them",
    against = "before",
    unit = "bytes an item",
    target = 1,
    figures = bytes_of_turning,
  },
}
