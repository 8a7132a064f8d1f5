local check = require "spec.support.check"
local isolated = require "spec.support.safety.isolated"
local new_random = require "spec.support.random"
local random_calls = require "spec.support.random_calls"
local thud = require "thud"
local yard = require "spec.support.yard"

local SEEDS = os.getenv "THUD_SOAK" == "full" and 24 or 2
local CALLS = 100

-- One world plays the calls straight through. The other also plays wrong ones, and rolls back.
local function check_rollback(seed, threads)
  local straight, expected = random_calls.new_world(seed), {}
  for call = 1, CALLS do
    expected[call] = random_calls.make(straight, 1000 * seed + call)
  end

  local world, random = random_calls.new_world(seed, { threads = threads }), new_random(seed)
  local saved, done, rollbacks = { { snapshot = world:snapshot(), done = 0 } }, 0, 0
  while done < CALLS do
    if random:chance(0.3) then
      local slot = random:integer(1, math.min(#saved + 1, 3))
      saved[slot] = { snapshot = world:snapshot(saved[slot] and saved[slot].snapshot), done = done }
    end
    if random:chance(0.08) and rollbacks < 20 then
      for _ = 1, random:integer(0, 8) do
        random_calls.make(world, random:integer(1, 1e6))
      end
      if random:chance(0.1) then
        world:clear()
      end
      local earlier = random:pick(saved)
      world:restore(earlier.snapshot)
      done, rollbacks = earlier.done, rollbacks + 1
    end
    done = done + 1
    local actual = random_calls.make(world, 1000 * seed + done)
    assert.equal(expected[done], actual, ("seed %d, call %d"):format(seed, done))
  end
  assert(rollbacks > 2, "too few rollbacks to prove anything")
end

local ball = thud.sphere(0, 0.5, 0, 0.5)

local function read_events(world)
  local read = {}
  for event, a, b in world:events() do
    read[#read + 1] = ("%s %s %s"):format(event, a, b)
  end
  return read
end

describe("a world that rolls back at random #soak", function()
  it("gives the same bits as one that does not", function()
    for seed = 1, SEEDS do
      check_rollback(seed, 1)
    end
  end)

  it("does so on two threads #threads", function()
    for seed = 101, 100 + SEEDS do
      check_rollback(seed, 2)
    end
  end)
end)

describe("world:restore", function()
  it("goes back to an empty world, and forward again", function()
    local world = thud.world()
    local empty = world:snapshot()
    world:add("a", ball, { reports = "default" })
    world:add("b", ball)
    world:walk("b", 0, 0, 0)
    world:set_position("b", 0, 0.5, 0)
    local full = world:snapshot()
    for _ = 1, 2 do
      assert.same({ "enter a b" }, read_events(world))
      world:restore(empty)
      assert.same({ 0, false, {} }, { world:count(), world:has "a", read_events(world) })
      world:restore(full)
    end
  end)

  it("goes back to before the first mover option was set, and forward again", function()
    local world = thud.world()
    world:add("hero", thud.sphere(0, 0, 0, 1))
    local before = world:snapshot()
    world:configure("hero", { step_height = 0.5 })
    world:add("rat", thud.sphere(5, 0, 0, 1))
    local after = world:snapshot()
    world:restore(before)
    assert.equal(0.3, world:options("hero").step_height)
    world:restore(after)
    assert.equal(0.5, world:options("hero").step_height)
    assert.equal(0.3, world:options("rat").step_height)
  end)

  it("brings back unread events, with their removed items", function()
    local world = thud.world()
    world:add("a", ball, { reports = "default" })
    world:add("b", ball)
    world:events()
    world:remove "b"
    local snapshot = world:snapshot()
    assert.same({ "enter a b", "exit a b" }, read_events(world))
    world:add("c", ball, { position = { 9, 0, 0 } })
    world:restore(snapshot)
    assert.is_false(world:has "b")
    assert.same({ "enter a b", "exit a b" }, read_events(world))
  end)

  it("tells apart the tables that took one place in two futures", function()
    local world, futures = thud.world(), { {}, {} }
    local start = world:snapshot()
    for _, items in ipairs(futures) do
      world:restore(start)
      for i = 1, 100 do
        items[i] = world:add({}, ball)
      end
      local positions = yard.motions(new_random(1), 100, 9)
      if items ~= futures[1] then
        check.raises("not in this world", world.set_positions, world, futures[1], positions)
      end
      world:set_positions(items, positions)
    end
  end)

  it("replays a ride on a mesh whose vertices were set before the snapshot", function()
    local function quad(x)
      return { x - 3, 0, -3, x - 3, 0, 3, x + 3, 0, 3, x + 3, 0, -3 }
    end
    local world, deck = thud.world(), thud.mesh(quad(0), { 1, 2, 3, 1, 3, 4 })
    world:add("deck", deck)
    world:add("rider", ball)
    world:walk("rider", 0, -0.1, 0)
    deck:set_vertices(quad(1))
    local snapshot = world:snapshot()
    for _ = 1, 3 do
      check.near(1, (world:walk("rider", 0, -0.1, 0)), 1e-6)
      world:restore(snapshot)
    end
  end)

  it("follows geometry that changed while its item was away", function()
    local world = thud.world()
    local ground = thud.heightfield { heights = { 0, 0, 0, 0 }, columns = 2, spacing = 10 }
    world:add("ground", ground)
    world:add("hero", ball, { origin = { 0, 0, 0 }, position = { 5, 0, 5 } })
    world:walk("hero", 0, -0.1, 0)
    local snapshot = world:snapshot()
    local function raise_to(height)
      for corner = 0, 3 do
        ground:set_height(corner % 2 + 1, corner < 2 and 1 or 2, height)
      end
    end
    world:clear()
    raise_to(5)
    world:restore(snapshot)
    assert.same({ "ground" }, (world:overlap(thud.sphere(2, 5, 2, 0.1))))
    check.near(5, select(2, world:walk("hero", 0, -0.1, 0)), 0.02)
    raise_to(8)
    assert.same({ "ground" }, (world:overlap(thud.sphere(2, 8, 2, 0.1))))
  end)

  it("refuses another world's snapshot, and a call inside a filter", function()
    local world, other = thud.world(), thud.world()
    world:add("a", ball)
    local snapshot = world:snapshot()
    check.raises("another world", other.restore, other, snapshot)
    check.raises("another world", other.snapshot, other, snapshot)
    check.raises("snapshot", world.restore, world, {})
    for _, method in ipairs { world.restore, world.snapshot } do
      check.raises("inside a filter", world.items, world, function()
        method(world, snapshot)
      end)
    end
  end)
end)

describe("a snapshot", function()
  it("keeps its items alive until it is refilled", function()
    local world, alive = thud.world(), setmetatable({}, { __mode = "k" })
    local function add_and_remove()
      alive[world:add({}, ball)] = true
      local snapshot = world:snapshot()
      world:clear()
      return snapshot
    end
    local snapshot = add_and_remove()
    collectgarbage()
    assert.is_table(next(alive))
    assert.equal(snapshot, world:snapshot(snapshot))
    collectgarbage()
    assert.is_nil(next(alive))
  end)

  it("makes no garbage when it is reused", function()
    local world, units = yard.new(new_random(1), 40)
    local motions, out, flags = yard.motions(new_random(2), 40, 0.2), {}, {}
    local snapshot = world:snapshot()
    check.no_garbage(function()
      world:snapshot(snapshot)
      world:follow_many(units, motions, out, flags)
      world:remove "rock 1"
      world:restore(snapshot)
    end, 20)
  end)

  local it_isolated = isolated.is_available and it or pending
  local TRIALS = "spec.support.safety.rollback"
  it_isolated("takes no new memory when it is reused", isolated.spec(TRIALS, "reuse"))
  it_isolated("loses nothing when memory runs out", isolated.spec(TRIALS, "out_of_memory"))
  it_isolated("may outlive its world", isolated.spec(TRIALS, "outliving"))
end)
