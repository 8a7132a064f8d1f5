local Model = require "spec.support.world_model"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local function add_unit(world, name, x, z, options)
  world:add(name, thud.sphere(x, 0, z, 0.05), options or { layer = "unit" })
end

local function add_body(world, name, x, options)
  options = options or {}
  options.origin, options.position = { 0, 0, 0 }, { x, 0, 0 }
  world:add(name, thud.capsule(0, 0.4, 0, 0, 1.4, 0, 0.4), options)
end

describe("thud.detector", function()
  it("refuses bad options by name", function()
    check.raises("range: is missing", thud.detector, {})
    check.raises("range: must not be negative", thud.detector, { range = -1 })
    check.raises("fov: must be at most 2 pi", thud.detector, { range = 1, fov = 120 })
    check.raises("targets: expected layer names", thud.detector, { range = 1, targets = 3 })
    check.raises("unknown option 'radius'", thud.detector, { radius = 1 })
    assert.equal("detector", thud.type(thud.detector { range = math.huge }))
  end)

  it("copies its filters, and serves several worlds", function()
    local targets = { layers = ("u"):rep(50), ignore = "friend" }
    local detector = thud.detector { range = 9, targets = targets }
    targets.layers, targets.ignore = nil, nil
    collectgarbage()
    for _, first_layer in ipairs { "a", ("u"):rep(50) } do
      local world = thud.world()
      add_unit(world, "guard", 0, 0, { layer = first_layer })
      add_unit(world, "rock", 1, 0)
      add_unit(world, "friend", 2, 0, { layer = ("u"):rep(50) })
      add_unit(world, "foe", 3, 0, { layer = ("u"):rep(50) })
      assert.same({ "foe", 3 }, { world:detect("guard", detector) })
    end
  end)
end)

describe("a detector's two filters", function()
  it("each keep their own ignore and test", function()
    local world = thud.world()
    for x, name in ipairs { "guard", "friend", "glass", "spy", "foe", "wall", "hidden" } do
      local is_solid = name == "glass" or name == "wall"
      add_unit(world, name, x, 0, { layer = is_solid and "solid" or "unit" })
    end
    local function all_but(unwanted)
      return function(item)
        return item ~= unwanted
      end
    end
    local detector = thud.detector {
      range = 9,
      targets = { layers = "unit", ignore = "friend", test = all_but("spy") },
      blocked_by = { layers = { "solid" }, ignore = "glass", test = all_but("foe") },
    }
    collectgarbage()
    assert.same({ "foe" }, (world:detect_all("guard", detector)))
  end)
end)

describe("detection", function()
  local world
  before_each(function()
    world = thud.world { cell_size = 10 }
  end)

  it("includes the edge of the range and of the cone", function()
    add_unit(world, "guard", 0, 0)
    add_unit(world, "at the range", 0, -5)
    add_unit(world, "on the edge", 2, -2)
    add_unit(world, "too wide", 2, -1.99)
    add_unit(world, "too far", 0, -5.01)
    add_unit(world, "in the same place", 0, 0)
    local detector = thud.detector { range = 5, fov = math.rad(90) }
    local expected = { "in the same place", "on the edge", "at the range" }
    assert.same({ expected, 3 }, { world:detect_all("guard", detector) })
    world:set_facing("guard", 0, 0, 1)
    assert.same({ "in the same place" }, (world:detect_all("guard", detector)))
  end)

  for _, up in ipairs { "y", "z" } do
    it("is hidden by cover, with " .. up .. " up", function()
      world = thud.world { up = up }
      local top = up == "y" and { 10.5, 1.2, 1 } or { 10.5, 1, 1.2 }
      world:add("crate", thud.aabb({ 10, -1, -1 }, top), { layer = "level" })
      add_unit(world, "guard", 0, 0, { eye = 1.6 })
      add_unit(world, "target", 11, 0, { eye = 0.9, layer = "unit" })
      local sight = thud.detector { range = 20, targets = "unit", blocked_by = "level" }
      assert.is_nil(world:detect("guard", sight))
      world:configure("target", { eye = 1.6 })
      assert.same({ "target", 11 }, { world:detect("guard", sight) })
    end)
  end

  it("is not blocked by the two themselves, by what is at their eyes, or by sensors", function()
    add_unit(world, "guard", 0, 0)
    add_unit(world, "target", 5, 0)
    world:add("behind", thud.aabb(4.9995, -1, -1, 6, 1, 1))
    world:add("before", thud.aabb(-1, -1, -1, 0.0005, 1, 1))
    world:add("smoke", thud.sphere(2, 0, 0, 1), { layer = "smoke", sensor = true })
    local function detect(blocked_by)
      return world:detect(
        "guard",
        thud.detector { range = 9, targets = "unit", blocked_by = blocked_by }
      )
    end
    assert.equal("target", detect("~nothing"))
    assert.is_nil(detect("smoke"))
    world:set_position("behind", 5.4, 0, 0)
    assert.is_nil(detect("default"))
  end)

  it("sees along a solid floor from eyes at the feet", function()
    local sight = thud.detector { range = 9, targets = "unit", blocked_by = "default" }
    world:add("floor", thud.aabb(-9, -1, -9, 9, 0, 9))
    add_body(world, "guard", 0, { eye = 0 })
    add_body(world, "target", 3, { eye = 0, layer = "unit" })
    assert.equal("target", (world:detect("guard", sight)))
    world:add("kerb", thud.aabb(1, 0, -9, 2, 0.001, 9))
    assert.is_nil(world:detect("guard", sight))
  end)

  it("sees past a kerb and a rail, and under a beam, but not through a wall", function()
    local sight = thud.detector { range = 9, targets = "unit", blocked_by = "level" }
    add_body(world, "guard", 0)
    add_body(world, "target", 5, { layer = "unit" })
    for _, case in ipairs {
      { 0, 0.05, "target" },
      { 1.6, 1.64, "target" },
      { 1.2, 3, "target" },
      { 0.8, 1.7 },
    } do
      world:add("bar", thud.aabb(4, case[1], -9, 4.1, case[2], 9), { layer = "level" })
      assert.equal(case[3], (world:detect("guard", sight)))
      world:remove("bar")
    end
  end)

  it("has in its cone what is ahead of its eyes, or of its feet", function()
    add_body(world, "guard", 0, { facing = { 1, 0, 0 } })
    world:add("rat", thud.sphere(1, 0.1, 0, 0.1))
    world:add("drone", thud.sphere(1, 1.6, 0, 0.1))
    world:add("bat", thud.sphere(1, 2.7, 0, 0.1))
    local sight = thud.detector { range = 9, fov = math.rad(90) }
    assert.same({ "rat", "drone" }, (world:detect_all("guard", sight)))
  end)

  it("leaves out the scenery unless it has targets", function()
    add_body(world, "guard", 0)
    world:add("ground", thud.plane(0, -1, 0, 0, 1, 0))
    world:add("roof", thud.mesh { 0, 5, 0, 1, 5, 0, 0, 5, 1 }, { position = { 0, 2, 0 } })
    world:add("crate", thud.aabb(-4, 0, -1, -2, 1, 1), { layer = "props" })
    add_body(world, "thief", 4)
    add_body(world, "mimic", 5, { layer = "props" })
    world:slide("mimic", 0, 0, 3)
    local function seen(options)
      options.range = 9
      local detector = thud.detector(options)
      local all = world:detect_all("guard", detector)
      assert.equal(all[1], (world:detect("guard", detector)))
      return table.concat(all, " ")
    end
    assert.equal("crate thief mimic", seen {})
    assert.equal("thief mimic", seen { blocked_by = "props default" })
    assert.equal("ground roof crate thief mimic", seen { targets = {} })
  end)

  it("copies a list to ignore", function()
    for x, name in ipairs { "guard", "a", "b", "c" } do
      add_unit(world, name, x, 0)
    end
    local list = { "a", nil, "b" }
    local detector = thud.detector {
      range = 9,
      targets = { ignore = list },
      blocked_by = { ignore = { "b", "a" } },
    }
    list[1] = "c"
    assert.same({ "c" }, (world:detect_all("guard", detector)))
    add_unit(world, list, 1, 1) -- now the table is an item, and no list
    assert.same({ "a", "b", "c" }, (world:detect_all("guard", detector)))
  end)

  it("finds a target across each side and corner of a cell", function()
    add_unit(world, "guard", 0, 0)
    add_unit(world, "target", 0, 0)
    for dx = -1, 1 do
      for dz = -1, 1 do
        world:set_position("guard", 5 + 4.9 * dx, 0, 5 + 4.9 * dz)
        world:set_position("target", 5 + 5.1 * dx, 0, 5 + 5.1 * dz)
        for _, first in ipairs { false, true } do
          assert.equal("target", world:detect("guard", thud.detector { range = 1, first = first }))
        end
      end
    end
  end)

  it("with first, goes from its own cell to the corner, the sides, and outward", function()
    add_unit(world, "guard", 9, 9, { facing = { 0, 0, 1 } })
    local order = { { 1, 1 }, { 18, 18 }, { 9, 17 }, { 10.5, 9 }, { -1, 9 }, { 21, 9 }, { 400, 9 } }
    for i = #order, 1, -1 do
      add_unit(world, i, order[i][1], order[i][2])
    end
    local detector = thud.detector { range = math.huge, first = true }
    for i = 1, #order do
      assert.equal(i, world:detect("guard", detector))
      world:remove(i)
    end
    assert.is_nil(world:detect("guard", detector))
  end)

  it("with first, goes by the cell that a target is in, not the one it is filed in", function()
    add_unit(world, "guard", 9, 9)
    add_unit(world, "across the corner", 10.1, 10.1)
    add_unit(world, "just come in", 10.1, 6)
    world:set_position("just come in", 9.9, 0, 6)
    assert.equal(0, world:stats().refiles)
    assert.equal("just come in", world:detect("guard", thud.detector { range = 4, first = true }))
  end)

  it("with first, reads fewer cells and tests fewer items in a moving crowd", function()
    local random, totals = new_random(3), {}
    for i = 1, 300 do
      add_unit(world, i, random:number(0, 60), random:number(0, 60))
      world:set_position(i, thud.vec3(world:position(i)) + thud.vec3(random:point(0.3)))
    end
    for i, first in ipairs { false, true } do
      local before = world:stats()
      local _, found = world:detect_many(
        world:items(),
        thud.detector {
          range = 4.9,
          first = first,
          targets = function()
            return true
          end,
        }
      )
      local after = world:stats()
      totals[i] = { found = found, cells = after.cells_visited - before.cells_visited }
      totals[i].shapes = after.shapes_tested - before.shapes_tested
    end
    assert.equal(totals[1].found, totals[2].found)
    assert.is_true(totals[2].cells < 0.8 * totals[1].cells)
    assert.is_true(totals[2].shapes < 0.8 * totals[1].shapes)
  end)
end)

describe("world:detect_many #kernel", function()
  for _, case in ipairs {
    { "on hills", crates = 0 },
    { "among crates", crates = 40 },
    { "on a lattice, where distances tie", crates = 1, step = 2 },
    { "in a few stacks", crates = 10, step = 10, range = 15, eyes = { 0, 3 } },
    { "with a range that takes in everyone", crates = 0, range = 500 },
    { "with no limit to the range", crates = 40, range = math.huge, cell_size = 1 },
    { "on both sides of the origin", crates = 0, step = 1, shift = -20 },
    { "far out", crates = 0, step = 1, shift = -9e11 },
  } do
    it("gives what detect gives, " .. case[1], function()
      local random, world, units = new_random(4), thud.world { cell_size = case.cell_size }, {}
      world:add("hills", thud.mesh(terrain.grid(21, 21, 2, terrain.hills)), { layer = "level" })
      for i = 1, case.crates do
        local x, z = random:number(0, 40), random:number(0, 40)
        world:add(-i, thud.aabb(x, -9, z, x + 2, 9, z + 2), { layer = "level" })
      end
      for i = 1, 450 do
        local x, z, step = random:number(0, 40), random:number(0, 40), case.step or 1e-9
        x, z = x - x % step + (case.shift or 0), z - z % step + (case.shift or 0)
        units[i] = world:add(i, thud.sphere(x, case.step and 2 or terrain.hills(x, z), z, 0.1), {
          layer = i % 2 == 0 and "red" or "blue",
          facing = { random:direction() },
          eye = case.eyes and random:pick(case.eyes) or random:number(0.1, 1),
        })
      end
      local sight =
        thud.detector { range = case.range or 6, fov = 2, targets = "red", blocked_by = "level" }
      local expected, count = {}, 0
      for i = 1, #units do
        expected[i] = world:detect(i, sight) or false
        count = count + (expected[i] and 1 or 0)
      end
      local targets, found = world:detect_many(units, sight)
      Model.same(expected, targets, "targets")
      assert.equal(count, found)
      assert.is_true(found > 50 and (found < #units or case.eyes ~= nil))

      -- A large team with many targets each is searched for from the targets.
      local far =
        thud.detector { range = 16, fov = 1.2, targets = "red blue", blocked_by = "level" }
      for _, trial in ipairs { { 60, sight }, { 400, sight }, { 100, far } } do
        local team, is_seen, union = {}, {}, {}
        for i = 1, trial[1] do
          team[i] = i
          for _, target in ipairs((world:detect_all(i, trial[2]))) do
            is_seen[target] = target
          end
        end
        for i = 1, #units do
          union[#union + 1] = is_seen[i]
        end
        assert.is_true(#union > 10)
        assert.same({ union, #union }, { world:seen_by(team, trial[2]) })
      end
    end)
  end
end)

describe("world:detect_many for a crowd on one point", function()
  for _, range in ipairs { 5, math.huge } do
    it("does work in line with its size, at a range of " .. range, function()
      local world, units = thud.world(), {}
      for i = 1, 2000 do
        units[i] = world:add(i, thud.sphere(0, 0, 0, 0.5))
      end
      local targets =
        world:detect_many(units, thud.detector { range = range, blocked_by = "default" })
      assert.same({ 2, 1, 1 }, { targets[1], targets[2], targets[2000] })
      assert.is_true(world:stats().shapes_tested < 10 * #units)
    end)
  end
end)
