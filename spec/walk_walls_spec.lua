-- world:walk and world:slide against walls and ceilings.
local Stage = require "spec.support.stage"
local check = require "spec.support.check"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local SKIN, FALL = Stage.SKIN, -0.003
local BLOCKS, BODIES = { "solid", "mesh" }, { "capsule", "sphere", "box", "hull" }

local room = Stage.with_floor

for _, mover in ipairs { "walk", "slide" } do
  describe(mover, function()
    Stage.each(BLOCKS, { "capsule", "sphere" }, function(variant, name)
      it("comes to rest in a corner " .. name, function()
        for degrees, distance in pairs { [20] = 2.879385, [60] = 1, [120] = 0.57735 } do
          local stage = room(variant)
          stage:turn(stage:block("left", -20, -1, 0, 20, 5, 1), math.rad(degrees / 2))
          stage:turn(stage:block("right", -20, -1, -1, 20, 5, 0), -math.rad(degrees / 2))
          stage:spawn(-4, 1, 0.1):settle()
          for step = 1, 150 do
            local x, y, z, _, wall = stage[mover](stage, 0.1, FALL, 0.005)
            if step > 100 then
              check.all_near({ -distance * (1 + SKIN / 0.5), SKIN, 0 }, { x, y, z }, 1e-5)
              assert(wall == "left" or wall == "right")
            end
          end
          local resting = { stage:position() }
          check.all_near(resting, { stage[mover](stage, 1e-4, FALL, 0) }, 1e-12)
        end
      end)
    end)

    Stage.each(BLOCKS, BODIES, function(variant, name)
      it("slides along a wall of many pieces at full speed " .. name, function()
        local stage = room(variant)
        for i = 0, 23 do
          local y, z = i % 3 * 0.25, math.floor(i / 3) - 1
          stage:block(i, 0, y, z, 1, y + (i % 3 == 2 and 3 or 0.25), z + 1)
        end
        stage:spawn(-0.52, 1, 0):settle()
        for step = 1, 100 do
          local x, y, z, grounded, wall = stage[mover](stage, 0.05, FALL, 0.05)
          check.all_near({ -0.5 - SKIN, SKIN, step * 0.05 }, { x, y, z }, 1e-5)
          assert(grounded and wall)
        end
        check.all_near(
          { -1, 0, 0 },
          { stage:from_world(select(2, stage.world:wall("hero"))) },
          1e-2
        )
      end)

      it("stops at a thin wall and a ceiling at any speed " .. name, function()
        local stage = room(variant)
        stage:block("wall", 30, 0, -50, 30, 9, 50)
        stage:block("ceiling", -50, 4, -50, 50, 4, 50)
        stage:spawn(0, 0, 0)
        for _, speed in ipairs { 40, 1e5, 1e12 } do
          stage:place("hero", 0, SKIN, 0)
          local x, _, _, _, wall = stage[mover](stage, speed, 0, 0)
          check.near(29.5 - SKIN, x, 1e-5)
          assert.equal("wall", wall)
          local _, y, _, grounded, _, ceiling = stage[mover](stage, 0, speed, 0)
          check.near((variant.body == "sphere" and 3 or 2) - SKIN, y, 1e-5)
          assert.same({ false, "ceiling" }, { grounded, ceiling })
        end
      end)
    end)

    it("moves along a passage that it only just fits", function()
      for _, body in ipairs(BODIES) do
        local stage = room { body = body }
        for z = -1, 5 do
          stage:block("left " .. z, -2, 0, z, -0.5, 3, z + 1)
          stage:block("right " .. z, 0.5, 0, z, 2, 3, z + 1)
        end
        stage:spawn(0, 0, 0)
        for _ = 1, 50 do
          stage[mover](stage, 0.01, FALL, 0.1)
        end
        check.all_near({ 0, 0, 5 }, { stage:position() }, 1e-3, body)
      end
    end)

    it("is stopped by other characters and by planes, and slides round them", function()
      local stage = Stage.new()
      stage:add("floor", thud.plane(0, 0, 0, 0, 1, 0))
      stage:place(stage:add("other", Stage.bodies.capsule), 3, SKIN, 0)
      stage:spawn(0, 1, 0):settle()
      local hit = { stage[mover](stage, 5, FALL, 0) }
      check.all_near({ 2 - SKIN, SKIN, 0 }, hit, 1e-6)
      assert.same({ true, "other" }, { hit[4], hit[5] })
      for _ = 1, 100 do
        local x, _, z = stage[mover](stage, 0.05, FALL, 0.01)
        assert((x - 3) ^ 2 + z ^ 2 > 1)
      end
      assert(stage:position() > 4)
    end)

    it("passes through sensors and layers that do not block it", function()
      local stage = Stage.new()
      stage:add("sensor", thud.aabb(1, 0, -1, 2, 3, 1), { layer = "level", sensor = true })
      stage:add("bush", thud.aabb(3, 0, -1, 4, 3, 1), { layer = "plants" })
      stage:add("wall", thud.aabb(6, 0, -1, 7, 3, 1), { layer = "level" })
      stage:spawn(0, 0, 0, { blocked_by = "level", skin = 0.1 })
      check.near(5.4, (stage[mover](stage, 9, 0, 0)), 1e-6)
    end)

    it("keeps a point with no skin on its side of a triangle", function()
      local world = thud.world()
      world:add("floor", thud.mesh { -9, 0, -9, 9, 0, -9, 0, 0, 9 })
      world:add("mote", thud.sphere(0, 1, 0, 0), { skin = 0 })
      for _ = 1, 200 do
        assert(select(2, world[mover](world, "mote", 0.01, -3, 0)) > 0)
      end
      check.all_near({ 2, 0, 0 }, { world:position("mote") }, 1e-6)
    end)

    it("works far from the origin, and stops at the end of the range", function()
      local world = thud.world()
      world:add("floor", Stage.box_mesh(-9, -1, -9, 9, 0, 9), { position = { 1e9, 1e9, 1e9 } })
      world:add("ball", thud.sphere(1e9, 1e9 + 0.6, 1e9, 0.5))
      for _ = 1, 100 do
        world[mover](world, "ball", 0.0625, -0.1, 0)
      end
      check.all_near({ 1e9 + 6.25, 1e9 + 0.51, 1e9 }, { world:position("ball") }, 1e-4)
      check.near(1e12, select(2, world[mover](world, "ball", 0, 1e12, 0)), 1)
    end)

    it("crosses a big mesh without gathering it", function()
      local world = thud.world()
      world:add("hills", thud.heightfield { heights = terrain.hills, columns = 200, rows = 200 })
      world:add("bird", thud.sphere(0, 0, 0, 0.5))
      world:set_position("bird", -50, 3, -50)
      local before = world:stats().bytes
      world[mover](world, "bird", 1e6, -1e4, 1e6)
      assert(world:stats().bytes - before < 100000)
    end)

    it("makes no garbage, and once warm needs no more memory", function()
      local stage = room { material = "mesh" }
      stage:block("step", 1, 0, -9, 9, 0.2, 9)
      stage:spawn(0, 1, 0)
      local function pace(i)
        stage[mover](stage, i % 100 < 50 and 0.05 or -0.05, -0.1, 0)
      end
      check.no_garbage(pace, 200)
      local bytes = stage.world:stats().bytes
      check.no_garbage(pace, 200)
      assert.equal(bytes, stage.world:stats().bytes)
    end)

    it("refuses a wrong call and changes nothing", function()
      local stage = room({ material = "mesh" }):spawn(1, 2, 3)
      local world, move = stage.world, stage.world[mover]
      check.raises("item", move, world, "nobody", 0, 0, 0)
      check.raises("convex", move, world, "floor", 0, 0, 0)
      check.raises("motion", move, world, "hero", 0, 0 / 0, 0)
      check.raises("motion", move, world, "hero", 2e12, 0, 0)
      check.raises("motion", move, world, "hero")
      check.raises("filter", world.items, world, function()
        move(world, "hero", 1, 0, 0)
      end)
      assert.same({ 1, 2, 3, false, false, false }, { move(world, "hero", thud.vec3()) })
    end)
  end)
end

describe("slide", function()
  it("has no ground rules", function()
    local stage = Stage.new { material = "mesh" }
    stage:ground(function(x)
      return x * 0.5
    end)
    local x0, y0 = stage:spawn(0, 1, 0):settle()
    local x, y, _, grounded = stage:slide(0, -1, 0)
    check.all_near({ x0 - 0.4, y0 - 0.2 }, { x, y }, 1e-6, "it slips")
    assert.is_true(grounded)
    local _, level, _, snapped = stage:slide(-0.1, 0, 0)
    assert.same({ y, false }, { level, snapped })
  end)

  it("never ends out of sight of where it began", function()
    local stage = Stage.new { body = "sphere" }
    stage:block("roof", -9, -0.1, -9, 1, 0, 9)
    stage:turn(stage:block("chute", 3, -90, -9, 4, 90, 9), -0.7, { 0, 0, 1 })
    stage:spawn(0, SKIN, 0)
    local x, y, z = stage:slide(10, -30, 0)
    assert.is_nil(stage.world:segment(0, 0.5 + SKIN, 0, x, y + 0.5, z, { ignore = "hero" }))
  end)
end)

describe("walk", function()
  it("stops a skin short of where a sweep touches", function()
    local world = thud.world()
    world:add("floor", thud.mesh { -9, 0, -9, 9, 0, -9, 0, 0, 9 })
    local ball = thud.sphere(0, 10, 0, 0.5)
    check.near(0.095, (select(2, world:sweep(ball, 0, -100, 0))))
    world:add("ball", ball)
    check.near(0.5 + SKIN, (select(2, world:walk("ball", 0, -100, 0))), 1e-8)
  end)

  it("refuses a body that has too many triangles in reach", function()
    local world, heights = thud.world(), {}
    for i = 1, 400 * 400 do
      heights[i] = 0
    end
    world:add("ground", thud.heightfield { heights = heights, columns = 400, rows = 400 })
    world:add("giant", thud.sphere(200, 0, 200, 300))
    check.raises("more than 262144 triangles", world.walk, world, "giant", 1, 0, 0)
    assert.same({ 200, 0, 200 }, { world:position("giant") })
  end)

  it("crouches with its feet in place, and stands where it fits", function()
    local stage = room()
    local world, crouched = stage.world, thud.capsule(0, 0.5, 0, 0, 0.7, 0, 0.5)
    stage:block("beam", 1, 1.5, -9, 3, 3, 9)
    stage:spawn(0, 1, 0):settle()
    assert(stage:run(40, 0.05, FALL, 0) < 1)
    stage:place("hero", 0, SKIN, 0)
    world:set_shape("hero", crouched)
    check.all_near({ 2, SKIN, 0 }, { stage:run(40, 0.05, FALL, 0) })
    assert.is_false(world:fits("hero", stage.body))
    stage:run(40, 0.05, FALL, 0)
    assert.is_true(world:fits("hero", stage.body))
    world:set_shape("hero", stage.body)
    check.all_near({ 4, SKIN, 0 }, { stage:walk(0, FALL, 0) })
  end)

  it("finds no foothold in the seams of a wall", function()
    for _, material in ipairs(BLOCKS) do
      for _, body in ipairs(BODIES) do
        local stage = Stage.new { material = material, body = body }
        for y = -10, 5 do
          stage:block(y, 0, y, -9, 1, y + 1, 9)
        end
        stage:spawn(-0.6, 0, 0)
        for step = 1, 100 do
          local _, y, _, grounded = stage:walk(0.1, -0.05, 0)
          check.near(-0.05 * step, y, 1e-5)
          assert(not grounded)
        end
      end
    end
  end)
end)
