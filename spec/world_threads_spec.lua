-- The world's `threads` option, and the batch calls that it shares out.
local check = require "spec.support.check"
local has_native, native = pcall(require, "spec.support.threads")
local isolated = require "spec.support.safety.isolated"
local new_hash = require "spec.support.hash"
local new_random = require "spec.support.random"
local random_calls = require "spec.support.random_calls"
local thud = require "thud"
local yard = require "spec.support.yard"
local vec3 = thud.vec3

local THREAD_COUNTS = { 1, 2, 7 }

local function step_each(world, mover, items, motions)
  local positions, flags = {}, {}
  for i, item in ipairs(items) do
    local at = 3 * i - 2
    local x, y, z, grounded, wall, ceiling =
      world[mover](world, item, motions[at], motions[at + 1], motions[at + 2])
    positions[at], positions[at + 1], positions[at + 2] = x, y, z
    flags[i] = (grounded and 1 or 0) + (wall and 2 or 0) + (ceiling and 4 or 0)
  end
  return positions, flags
end

-- Some units ride a deck, some stand on one another, and a few are listed twice or go far.
local function play_steps(mover, count, threads)
  local random, hash = new_random(count), new_hash()
  local world, units = yard.new(random, count, { threads = threads })
  world:add("deck", thud.aabb(-4, -0.2, -4, 4, 0, 4), { layer = "level", position = { 20, 4, 20 } })
  world:add("roof", thud.aabb(0, 1.8, 0, 9, 2, 9), { layer = "level" })
  for i = 2, 60, 21 do
    world:set_position(i, 17 + i / 10, 4.05, 20)
    world:set_position(i + 9, 17 + i / 10, 5.3, 20)
    world:set_position(i + 1, 17 + i / 10, 4.05, 20.7)
    world:configure(i, { reports = "zone red" })
  end
  table.insert(units, 100, 95)
  local seen_flags, motions = {}, nil
  for frame = 0, 9 do
    world:set_position("deck", 20 + frame / 10, 4, 20)
    motions = frame % 5 == 0 and yard.motions(random, #units, 0.15) or motions
    for i = 1, 8 do
      local at = 3 * random:integer(1, #units)
      motions[at - 1], motions[at] = i % 2 - 0.2, random:number(-9, 9)
    end
    local positions, flags
    if threads then
      positions, flags = world[mover .. "_many"](world, units, motions)
    else
      positions, flags = step_each(world, mover, units, motions)
    end
    hash:add(positions, flags)
    for _, flag in ipairs(flags) do
      seen_flags[flag] = true
    end
    for event, a, b in world:events() do
      hash:add(event, a, b)
    end
  end
  assert(seen_flags[3] and (mover == "follow" or seen_flags[4]), "the scene is too plain")
  return hash:text()
end

-- Large enough for every call to be shared out.
local function play_crowd(threads)
  local random, hash = new_random(5), new_hash()
  local world, items, places = thud.world { threads = threads }, {}, {}
  local near = thud.detector { range = 3, fov = 2, targets = "unit", blocked_by = "wall" }
  local far = thud.detector { range = math.huge, fov = 1, targets = "unit" }
  for i = 1, 2500 do
    items[i] = world:add(i, yard.bodies[i % 3 + 1], { layer = "unit", reports = "unit" })
    world:watch(i, i % 5 == 0 and far or near)
  end
  for i = 1, 60 do
    local position = vec3(random:number(0, 90), 0, random:number(0, 90))
    world:add(-i, thud.aabb(-4, 0, -0.2, 4, 2, 0.2), { layer = "wall", position = position })
  end
  for _ = 1, 2 do
    for i = 1, #items do
      places[i] = vec3(random:number(0, 90), 0, random:number(0, 90))
    end
    world:set_positions(items, places)
    hash:add(world:pairs())
    hash:add(world:detect_many(items, near), world:detect_many(items, far))
    hash:add(world:seen_by(items, near))
    hash:add(world:seen_by(items, far))
    for event, a, b in world:events() do
      hash:add(event, a, b)
    end
  end
  return hash:text()
end

local function count_threads()
  -- Under Wine that file is there, and describes another process.
  local file = package.config:sub(1, 1) == "/" and io.open "/proc/self/status"
  local count = file and tonumber(file:read("*a"):match "Threads:%s*(%d+)")
  return file and file:close() and count
end

-- The system takes a moment to forget a thread that has been joined.
local function check_threads_fall_to(count)
  local deadline = os.time() + 10
  while count_threads() > count do
    assert(os.time() < deadline, "threads were left running")
  end
end

describe("1, 2 and 7 threads #threads", function()
  for _, mover in ipairs { "walk", "follow" } do
    it("give " .. mover .. "_many the bits of single calls", function()
      for _, count in ipairs { 120, 600 } do
        local expected = play_steps(mover, count)
        for _, threads in ipairs(THREAD_COUNTS) do
          assert.equal(expected, play_steps(mover, count, threads))
        end
      end
    end)
  end

  it("let a rider go with a character that no longer blocks it", function()
    for _, threads in ipairs(THREAD_COUNTS) do
      local world, items, motions = thud.world { threads = threads }, {}, {}
      world:add("floor", thud.plane(0, 0, 0, 0, 1, 0), { layer = "level" })
      for i = 1, 20 do
        local position = i == 2 and { 3, 1.25, 0 } or { 3 * i, 0.02, 0 }
        items[i] = world:add(i, yard.bodies[3], { origin = { 0, 0, 0 }, position = position })
        motions[i] = { 0, -0.1, 0 }
        world:walk(i, motions[i])
      end
      assert.equal(1, (world:ground(2)))
      world:configure(2, { blocked_by = "level" })
      motions[1] = { 0, -0.1, 0.5 }
      check.near(0.5, world:walk_many(items, motions)[6], 1e-9)
    end
  end)

  it("give raycast_many the bits of single calls", function()
    local function is_odd(item)
      return type(item) ~= "number" or item % 2 == 1
    end
    for _, threads in ipairs(THREAD_COUNTS) do
      local random, origins, directions = new_random(threads), {}, {}
      local world = yard.new(random, 100, { threads = threads })
      for i = 1, 300 do
        origins[i], directions[i] = yard.place(random, 0, 3), vec3(random:point(1))
      end
      for _, filter in ipairs { {}, "level", "zone", { ignore = { "ground", 3 } }, is_odd } do
        local options = { max = 12, filter = filter }
        local distances, count, items = world:raycast_many(origins, directions, options, nil, {})
        for i = 1, #origins do
          local item, distance = world:raycast(origins[i], directions[i], 12, filter)
          assert(items[i] == (item or false) and distances[i] == (distance or false))
          count = count - (item and 1 or 0)
        end
        assert.equal(0, count)
      end
    end
  end)

  it("give the same pairs, targets and events in a crowd", function()
    local expected = play_crowd(1)
    assert.equal(expected, play_crowd(2))
    assert.equal(expected, play_crowd(7))
  end)

  it("give the same bits for random calls", function()
    local alone, shared = random_calls.new_world(8), random_calls.new_world(8, { threads = 7 })
    for seed = 1, 120 do
      assert.equal(random_calls.make(alone, seed), random_calls.make(shared, seed))
    end
  end)
end)

describe("world:raycast_many", function()
  local world = thud.world()
  world:add("ball", thud.sphere(0, 0, 0, 1))
  local origins, directions = { 0, 3, 0, 5, 3, 0, 0, 4, 0 }, { 0, -2, 0, 0, -1, 0, 0, -1, 0 }

  it("gives items only when asked, and trims both tables", function()
    assert.same({ { 2, false, 3 }, 2 }, { world:raycast_many(origins, directions) })
    local out, items = { 1, 2, 3, 4 }, { 1, 2, 3, 4 }
    world:raycast_many(origins, directions, { max = 2.5 }, out, items)
    assert.same({ { 2, false, false }, { "ball", false, false } }, { out, items })
  end)

  it("asks a filter function once about an item", function()
    local asked = 0
    local function refuse()
      asked = asked + 1
    end
    assert.equal(0, select(2, world:raycast_many(origins, directions, { filter = refuse })))
    assert.equal(1, asked)
  end)

  it("names what is wrong", function()
    local out = {}
    check.raises("there are 3 origins", world.raycast_many, world, origins, { 0, 1, 0 })
    check.raises(
      "direction 1 must not be zero",
      world.raycast_many,
      world,
      { 0, 0, 0 },
      { 0, 0, 0 }
    )
    check.raises("same table", world.raycast_many, world, origins, directions, nil, out, out)
  end)

  it("makes no garbage", function()
    local options, out, items = { filter = "default" }, {}, {}
    check.no_garbage(function()
      world:raycast_many(origins, directions, options, out, items)
    end)
  end)
end)

describe("a world's threads #threads", function()
  local it_counted = count_threads() and isolated.is_available and it or pending
  local it_isolated = isolated.is_available and it or pending
  local TRIALS = "spec.support.safety.pools"

  it("are from 1 to 64", function()
    check.raises("threads", thud.world, { threads = 0 })
    check.raises("threads", thud.world, { threads = 65 })
  end)

  it_counted("last until the world is collected", function()
    collectgarbage()
    local worlds = { (yard.new(new_random(1), 200, { threads = 5 })) }
    local before = count_threads()
    worlds[1]:seen_by(worlds[1]:items "red", thud.detector { range = 5 })
    local running = count_threads()
    assert(running >= before + 3, "they did not start")
    worlds[1] = nil
    collectgarbage()
    check_threads_fall_to(running - 4)
  end)

  it_counted("end when the state closes", function()
    local before = count_threads()
    assert.is_nil(isolated.run(TRIALS, "leave_running"))
    check_threads_fall_to(before)
  end)

  -- Lua finalises no userdata that is made so late, which LeakSanitizer would report.
  local it_leaking = (os.getenv "LD_PRELOAD" or ""):find "libasan" and pending or it_counted
  it_leaking("end even if a finaliser starts them as the state closes", function()
    local before = count_threads()
    local script = isolated.PRELUDE .. ("require(%q).start_while_closing()"):format(TRIALS)
    assert.is_nil((require("spec.support.heap").run(script)))
    check_threads_fall_to(before)
  end)

  it_isolated("leave the allocator to the calling thread", isolated.spec(TRIALS, "allocate"))
  it_isolated("give the right answer or none without memory", isolated.spec(TRIALS, "run_short"))

  -- A sanitizer refuses to start threads in the child of a process that has several.
  local it_forking = has_native and native.in_child and not isolated.is_sanitized and it or pending
  it_forking("start again in the child of a #fork", function()
    local sight = thud.detector { range = 5 }
    local world, units = yard.new(new_random(1), 200, { threads = 3 })
    local idle = yard.new(new_random(1), 200, { threads = 3 })
    local expected = world:seen_by(units, sight)
    idle:seen_by(units, sight)
    assert.is_true(native.in_child(function()
      assert.same(expected, (world:seen_by(units, sight)))
      assert((count_threads() or 3) == 3)
      debug.getmetatable(world).__gc(world)
      debug.getmetatable(idle).__gc(idle)
    end))
    assert.same(expected, (world:seen_by(units, sight)))
  end)
end)
