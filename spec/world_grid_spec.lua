local check = require "spec.support.check"
local new_random = require "spec.support.random"
local thud = require "thud"

local function ball(x, z)
  return thud.sphere(x, 0, z, 0.5)
end

-- How much each of the world's totals grows during a call.
local function cost(world, call, ...)
  local before = world:stats()
  call(world, ...)
  local after = world:stats()
  return after.cells_visited - before.cells_visited, after.shapes_tested - before.shapes_tested
end

describe("the cell queries", function()
  local world = thud.world { cell_size = 10 }
  for x = -5, 5 do
    for z = -5, 5 do
      world:add(x .. " " .. z, ball(10 * x + 5, 10 * z + 5))
    end
  end

  it("round down on each of the axes", function()
    assert.same({ -1, 2 }, { world:cell_of(-0.3, 99, 20) })
    assert.equal("0", tostring((world:cell_of(0, 0, 0))))
    assert.same({ 1, 2 }, { thud.world({ up = "z" }):cell_of(4, 8, 12) })
    local fine = thud.world { axes = "xyz", cell_size = { 1, 2, 1e-12 } }
    assert.same({ 4, 4, 1e12 / 1e-12 }, { fine:cell_of(4, 8, 1e12) })
  end)

  it("read windows of 9, 25, 49 and 81 cells", function()
    for rings, size in ipairs { 9, 25, 49, 81 } do
      assert.equal(size - 1, select(2, world:neighbors("0 0", rings)))
      assert.equal(size, select(2, world:cells("0 0", rings)))
      assert.equal(size, (cost(world, world.neighbors, "0 0", rings)))
    end
    local expected =
      { 4, 4, 1, 5, 4, 1, 6, 4, 0, 4, 5, 1, 5, 5, 1, 6, 5, 0, 4, 6, 0, 5, 6, 0, 6, 6, 0 }
    assert.same(expected, (world:cells("5 5")))
    assert.same({ 1, 0 }, { world:cell_count(-5, 5), world:cell_count(-6, 5) })
  end)

  it("refuse a window beyond the limit", function()
    local message = "would cover more than the limit of 1048576 cells"
    check.raises("rings: " .. message, world.cells, world, "0 0", 1e9)
    check.raises("rings: " .. message, world.neighbors, world, "0 0", 512)
    check.raises("range: " .. message, world.zone, world, "0 0", math.huge)
    check.raises("rings: must be a whole number", world.cells, world, "0 0", 0.5)
    check.raises("cell: must be a whole number", world.cell_count, world, 0.5, 0)
    check.raises("cell: is missing", world.cell_count, world, 0)
    assert.equal(120, select(2, world:neighbors("0 0", 511)))
  end)
end)

describe("a zone", function()
  local world = thud.world { cell_size = 10 }
  world:add("unit", ball(0, 0))
  local detector = thud.detector { range = 2 }

  it("is 1, 2 or 4 cells, and a detector reads just those", function()
    for _, case in ipairs {
      { 5, 5, "center", { 0, 0 } },
      { 9, 5, "edge", { 0, 0, 1, 0 } },
      { 5, 1, "edge", { 0, 0, 0, -1 } },
      { 9, 1, "corner", { 0, 0, 1, -1, 0, -1, 1, 0 } },
    } do
      world:remove("unit")
      world:add("unit", ball(case[1], case[2]))
      assert.same({ case[3], case[4], #case[4] / 2 }, { world:zone("unit", 2) })
      assert.equal(#case[4] / 2, (cost(world, world.detect, "unit", detector)))
    end
  end)

  it("puts the side that the item faces before the other", function()
    world:configure("unit", { position = { 9, 0, 1 }, facing = { 1, 0, 0 } })
    assert.same({ 0, 0, 1, -1, 1, 0, 0, -1 }, (select(2, world:zone("unit", 2))))
  end)

  it("lists each cell of a wide range once, ring by ring", function()
    for _, case in ipairs { { "xz", 8 * 24 }, { "xyz", 8 * 24 * 24 } } do
      local wide =
        thud.world { axes = case[1], cell_size = #case[1] == 2 and { 3, 1 } or { 3, 1, 1 } }
      wide:add("unit", thud.sphere(0.1, 0.1, 0.9, 0))
      local _, flat, count = wide:zone("unit", 11.5)
      local seen, last_ring, width = {}, 0, #case[1]
      for i = 1, #flat, width do
        local key = table.concat(flat, " ", i, i + width - 1)
        local ring =
          math.max(math.abs(flat[i]), math.abs(flat[i + 1]), math.abs(flat[i + width - 1]))
        assert(not seen[key] and ring >= last_ring, key)
        seen[key], last_ring = true, ring
      end
      assert.same({ case[2], case[2] * width }, { count, #flat })
    end
  end)
end)

describe("the margin", function()
  local function refiles_at_a_border(margin)
    local world = thud.world { cell_size = 4, margin = margin }
    world:add("unit", ball(3.9, 1))
    world:add("other", ball(9, 1))
    for i = 1, 1000 do
      local cell = i % 2
      world:set_position("unit", cell == 1 and 4.1 or 3.9, 0, 1)
      assert(world:cell_count(cell, 0) == 1 and world:cell_count(1 - cell, 0) == 0)
      assert(select(2, world:neighbors("other")) == cell)
      assert((world:nearest(4.15, 0, 1, 0.1) == "unit") == (cell == 1))
    end
    return world:stats().refiles
  end

  it("spares an item on a border its refiling, and changes no result", function()
    assert.equal(0, refiles_at_a_border(nil))
    assert.equal(1000, refiles_at_a_border(0))
    assert.equal(1000, refiles_at_a_border(0.05))
  end)
end)

describe("the broad phase", function()
  it("finds an item at negative coordinates", function()
    local world = thud.world { cell_size = 1 }
    world:add("item", ball(-0.3, 0))
    assert.equal("item", world:nearest(0.2, 0, 0, 0.6))
  end)

  it("takes a huge box and a long ray at once", function()
    local world = thud.world { cell_size = 1 }
    for i = 1, 100 do
      world:add(i, ball(i, 50))
    end
    world:add("huge", thud.aabb(-1e6, -1e6, -1e6, 1e6, 1e6, 1e6))
    world:add("box", thud.aabb(40000, 0, 0, 40001, 1, 1))
    local item, distance = world:raycast(0.5, 0.5, 0.5, 1, 0, 0, nil, { ignore = "huge" })
    assert.same({ "box", 39999.5 }, { item, distance })
    assert.is_true(world:stats().cells_visited < 100)
  end)

  local COUNT = 3000
  local function crowd(options, spread)
    local world, random = thud.world(options), new_random(2)
    for i = 1, COUNT do
      world:add(i, ball(random:number(0, spread), random:number(0, spread)))
    end
    world:add("plane", thud.plane(0, -9, 0, 0, 1, 0))
    world:add("lookout", ball(spread / 2, spread / 2), { facing = { 0, 1, 0 } })
    world:add("outlier", ball(-1e12, 1e12))
    return world
  end

  for _, case in ipairs {
    { "tiny cells", { cell_size = 1e-6 }, 200 },
    { "everything in one cell", { cell_size = 1e6 }, 200 },
    { "a crowd spread over a million units", {}, 1e6 },
  } do
    it("does little work with " .. case[1], function()
      local world, spread = crowd(case[2], case[3]), case[3]
      local blind = thud.detector { range = math.huge, targets = "nobody" }
      for _, query in ipairs {
        { world.nearest, { spread / 3, 0, spread / 2 }, math.huge },
        { world.within, { spread / 3, 0, spread / 2 }, spread / 50 },
        { world.raycast, { 0, 0, 0 }, { 1, 0, 1 } },
        { world.touching, 7 },
        { world.detect, 7, thud.detector { range = math.huge, fov = 2 } },
        { world.detect, 7, blind },
        { world.detect, "lookout", thud.detector { range = math.huge, fov = 2 } },
      } do
        local cells, shapes = cost(world, query[1], query[2], query[3])
        assert.is_true(cells + shapes < COUNT / 10)
      end
      assert.is_true(select(2, cost(world, world.pairs)) < 2 * COUNT)
    end)
  end

  it("searches only around the items that moved since the last pairs", function()
    local world = crowd({}, 200)
    world:pairs()
    world:set_position(5, 100, 0, 100)
    local cells, shapes = cost(world, world.pairs)
    assert.is_true(cells + shapes < 100)
  end)

  it("finds the very edge of items that drift across its nodes", function()
    local world, random = thud.world(), new_random(3)
    for i = 1, 200 do
      world:add(i, ball(random:number(0, 30), 1.5 * i))
    end
    for _ = 1, 20 do
      for i = 1, 200 do
        local x, y, z = world:position(i)
        world:set_position(i, x + 0.1, y, z)
        assert(world:overlap(thud.sphere(x + 0.599, y, z, 0))[1] == i)
      end
    end
  end)

  it("mends its pairs when one item is removed, changes layer or comes back", function()
    local world = thud.world()
    for i = 1, 100 do
      world:add(i, ball(i, 0))
    end
    local function count()
      return (select(2, world:pairs("default", "default")))
    end
    assert.equal(99, count())
    world:remove(10)
    assert.equal(97, count())
    world:configure(20, { layer = "other" })
    assert.equal(95, count())
    world:add(10, ball(10, 0), { layer = "other" })
    assert.equal(95, count())
    world:configure(20, { layer = "default" })
    assert.equal(97, count())
  end)

  it("takes tall posts by their footprint", function()
    local world = thud.world()
    for i = 0, 899 do
      local x, z = i % 30 * 2, math.floor(i / 30) * 2
      world:add(i, thud.aabb(x, -1e6, z, x + 1, 1e6, z + 1))
    end
    assert.same({ 31 }, (world:overlap(thud.sphere(2.5, 9e5, 2.5, 0.5))))
    local nodes = world:stats().cells_visited
    assert.is_true(nodes > 3 and nodes < 30) -- in one node, all of them would have been read
  end)

  it("finds props by their shapes when they all have one position", function()
    local world = thud.world()
    for i = 1, 500 do
      world:add(i, thud.mesh { 3 * i, 0, 0, 3 * i + 2, 0, 0, 3 * i, 0, 2 })
    end
    assert.equal(200, world:raycast(600.5, 1, 0.5, 0, -1, 0))
    assert.same({ 1, true }, { world:stats().shapes_tested, world:stats().cells_visited < 40 })
  end)
end)
