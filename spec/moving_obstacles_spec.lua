-- What has moved since a character's last step pushes it, or traps it where it is.
local Stage = require "spec.support.stage"
local check = require "spec.support.check"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local SKIN, FALL = Stage.SKIN, -0.003
local MATERIALS, BODIES = { "solid", "mesh", "solid mesh" }, { "capsule", "box", "hull" }

local function moved(mesh, dx)
  local vertices = {}
  for _, triangle in ipairs(terrain.triangles(mesh)) do
    for i = 1, 9 do
      vertices[#vertices + 1] = triangle[i] + (i % 3 == 1 and dx or 0)
    end
  end
  return vertices
end

for _, mover in ipairs { "walk", "slide", "follow" } do
  local function standing(variant, x, z)
    local stage = Stage.with_floor(variant)
    stage:spawn(x, 0.1, z or 0):settle(mover)
    return stage
  end

  local function idle(stage)
    return stage:move(mover, "hero", 0, FALL, 0)
  end

  describe(mover .. " among things that move", function()
    Stage.each(MATERIALS, BODIES, function(variant, name)
      it("is pushed ahead of a door at any speed " .. name, function()
        for _, speed in ipairs { 0.05, 0.7, 3, 40 } do
          local stage = standing(variant, -39)
          stage:block("door", -40.1, 0, -2, -40, 3, 2)
          idle(stage)
          for frame = 1, 3 do
            stage:place("door", frame * speed, 0, 0)
            local x, _, z, grounded = idle(stage)
            check.all_near({ math.max(-39, frame * speed - 39.5 + SKIN), 0 }, { x, z }, 1e-4)
            assert.is_true(grounded)
          end
        end
      end)

      it("is swept round by a gate " .. name, function()
        for _, frames in ipairs { 1, 3, 10, 60 } do
          local stage = standing(variant, 3, -0.6)
          stage:block("gate", 0, 0, -0.05, 6, 3, 0.05)
          idle(stage)
          for frame = 1, frames do
            local angle = frame / frames * math.pi / 2
            stage:turn("gate", angle)
            local x, y, z = idle(stage)
            assert(-x * math.sin(angle) - z * math.cos(angle) > 0.45, "it is not ahead")
            assert(y < 0.02 and math.abs(math.sqrt(x * x + z * z) - 3.1) < 0.3, "it was thrown")
          end
        end
      end)

      it("stays under a crusher, and is free once that rises " .. name, function()
        for _, speed in ipairs { 0.02, 0.3, 1.5 } do
          local stage = standing(variant, 0.3)
          stage:block("crusher", -3, 2.5, -3, 3, 2.7, 3)
          idle(stage)
          local frames = math.ceil(2.5 / speed)
          for frame = 1, 2 * frames do
            local depth = 2.5 * (1 - math.abs(frame / frames - 1))
            stage:place("crusher", 0, -depth, 0)
            local x, y, z = idle(stage)
            check.all_near({ 0.3, 0, 0 }, { x, y, z }, 2 * SKIN)
            assert(depth < 0.52 or depth > 2.49 or not stage.world:fits("hero"))
          end
          check.near(0.4, (stage:move(mover, "hero", 0.1, FALL, 0)), 2 * SKIN)
        end
      end)

      it("is trapped between a fast door and a wall " .. name, function()
        local stage = standing(variant, 1)
        stage:block("door", -0.1, 0, -2, 0, 3, 2)
        stage:block("wall", 3, 0, -2, 3.01, 3, 2)
        idle(stage)
        for _, door in ipairs { 2.3, 2.6, 2.9, 2.4 } do
          stage:place("door", door, 0, 0)
          check.near(2.5, (stage:move(mover, "hero", -0.1, FALL, 0)), 2 * SKIN)
          assert.is_false(stage.world:fits("hero"))
        end
      end)
    end)

    it("is pushed by a mesh whose vertices move", function()
      for _, speed in ipairs { 0.1, 0.9, 12 } do
        local stage, shape = standing({}, 1), Stage.box_mesh(-0.1, 0, -2, 0, 3, 2)
        local door = thud.mesh(moved(shape, 0))
        stage:add("door", door)
        idle(stage)
        for frame = 1, 6 do
          door:set_vertices(moved(shape, frame * speed))
          check.near(math.max(1, frame * speed + 0.5 + SKIN), (idle(stage)), 1e-4)
        end
      end
    end)

    it("is swept round by a gate whose vertices move", function()
      local function corners(angle)
        local x, z = 4 * math.cos(angle), -4 * math.sin(angle)
        return { 0, 0, 0, 0, 3, 0, x, 0, z, x, 3, z }
      end
      local stage, gate = standing({}, 3.5, -0.6), thud.mesh(corners(0), { 1, 2, 3, 2, 4, 3 })
      stage:add("gate", gate)
      idle(stage)
      for frame = 1, 10 do
        gate:set_vertices(corners(frame * math.pi / 20))
        idle(stage)
      end
      check.all_near({ -0.51, 0, -3.5 }, { stage:position() }, 0.1)
    end)

    it("is pushed by all that has moved while others took their steps", function()
      local stage = standing({}, 1)
      stage:block("door", -0.1, 0, -2, 0, 3, 2)
      for i = 1, 50 do
        stage:add(i, stage.body, { position = { 2 * i - 50, 0.1, 9 } })
        stage:move(mover, i, 0, -1, 0)
      end
      idle(stage)
      for frame = 1, 20 do
        stage:place("door", frame * 0.3, 0, 0)
        stage:move(mover, 1, 0, FALL, 0)
      end
      check.near(6.5 + SKIN, (idle(stage)), 1e-4)
    end)

    it("is brushed aside, and not flung, by a fast ball", function()
      local stage = standing({}, 0)
      stage:add("ball", thud.sphere(-500, 1, 0.6, 0.5))
      idle(stage)
      stage:place("ball", 1000, 0, 0)
      local x, _, z = idle(stage)
      assert(x > 0 and x < 1 and z < -0.39 and z > -0.6)
    end)

    it("is left alone by what passes it, is new, is a sensor or does not block it", function()
      local stage = standing({}, 1)
      stage.world:configure("hero", { blocked_by = "~ghost" })
      stage:block("passing", -0.1, 0, 0.52, 0, 3, 2)
      stage:add("sensor", thud.aabb(-0.1, 0, -2, 0, 3, 2), { sensor = true })
      stage:add("ghost", thud.aabb(-0.1, 0, -2, 0, 3, 2), { layer = "ghost" })
      stage:block("removed", -0.1, 0, -2, 0, 3, 2)
      idle(stage)
      stage:block("new", -0.1, 0, -2, 0, 3, 2)
      for _, item in ipairs { "passing", "sensor", "ghost", "removed", "new" } do
        stage:place(item, 30, 0, 0)
      end
      stage.world:remove("removed")
      local x, _, z = idle(stage)
      assert.same({ 1, 0 }, { x, z })
    end)

    it("is not pushed by what moved before it was placed", function()
      local stage = standing({}, 1)
      stage:block("door", -0.1, 0, -2, 0, 3, 2)
      idle(stage)
      stage:place("door", 9, 0, 0)
      stage:place("hero", 2, SKIN, 0)
      assert.equal(2, (idle(stage)))
    end)
  end)
end

describe("walk in a cabin of several items", function()
  it("goes with it at any speed, and is not hit by its walls or roof", function()
    local stage = Stage.new { material = "mesh" }
    local parts = {
      stage:block("floor", -1, -0.1, -1, 1, 0, 1),
      stage:block("roof", -1, 2.1, -1, 1, 2.2, 1),
      stage:block("back", -1.1, 0, -1, -1, 2.1, 1),
      stage:block("front", 1, 0, -1, 1.1, 2.1, 1),
    }
    stage:spawn(0.2, 0.05, 0):settle()
    local at = thud.vec3(0, 0, 0)
    for _, shift in ipairs { { 0, -9, 0 }, { 50, 3, 0 }, { -700, 0, 20 }, { 0.1, 0.1, 0 } } do
      at = at + thud.vec3(shift)
      for _, part in ipairs(parts) do
        stage:place(part, at:unpack())
      end
      check.all_near({ at.x + 0.2, at.y + SKIN, at.z }, { stage:walk(0, FALL, 0) }, 1e-6)
    end
  end)
end)

describe("an obstacle in a field of characters", function()
  local BALL, SIDE = thud.sphere(0, 0, 0, 0.4), 40

  local function work_of(world, act)
    local before = world:stats()
    act()
    local after = world:stats()
    return after.cells_visited + after.shapes_tested - before.cells_visited - before.shapes_tested
  end

  local function new_field()
    local world = thud.world()
    world:add("floor", thud.aabb(-200, -1, -200, 200, 0, 200))
    world:add("crate", thud.aabb(-1, -1, -1, 1, 1, 1), { position = { -9, 1, -9 } })
    for i = 0, SIDE * SIDE - 1 do
      world:add(i, BALL, { position = { i % SIDE * 4, 0.41, math.floor(i / SIDE) * 4 } })
    end
    local function step_all()
      for i = 0, SIDE * SIDE - 1 do
        world:follow(i, 0.01, -0.1, 0)
      end
    end
    for _ = 1, 3 do
      step_all()
    end
    return world, step_all
  end

  it("pushes one that is in its way, and no other", function()
    local world = new_field()
    world:set_position("crate", 3, 1, 3)
    assert(world:walk(0, 0, 0, 0) > 1)
    assert.near(4.03, (world:walk(1, 0, 0, 0)), 1e-9)
  end)

  it("costs nothing to those that are beside the way that it jumps", function()
    local world, step_all = new_field()
    world:set_position("crate", -9, 3, -7)
    step_all()
    local usual = work_of(world, step_all)
    world:set_position("crate", 4 * SIDE, 0.5, 4 * SIDE + 2)
    local work = work_of(world, step_all)
    assert(work < 1.5 * usual, ("%d, against %d"):format(work, usual))
  end)

  for name, turn in pairs { ["turns high above them"] = 0.02, ["is given the same pose"] = 0 } do
    it("costs them nothing if it " .. name, function()
      local world, step_all = new_field()
      world:add("disc", thud.aabb(-90, -1, -90, 90, 1, 90), { position = { 80, 20, 80 } })
      step_all()
      step_all()
      local usual = work_of(world, step_all)
      world:set_position("disc", 80, 20, 80)
      world:set_rotation("disc", thud.quat.from_axis_angle(0, 1, 0, turn))
      world:set_rotation("floor", world:rotation("floor"))
      local work = work_of(world, step_all)
      assert(work < 1.2 * usual, ("%d, against %d"):format(work, usual))
    end)
  end

  it("does not go through the pool of spare items that it leaves", function()
    local function work_with(spares)
      local world = new_field()
      for i = 1, spares do
        world:add(-i, BALL, { position = { 0, -1000, 0 } })
      end
      world:walk(0, 0, 0, 0)
      return work_of(world, function()
        for i = 1, 50 do
          world:set_position(-i, i, 5, 2)
          world:walk(0, 0, 0, 0)
        end
      end)
    end
    assert(work_with(4000) < 1.5 * work_with(100))
  end)
end)
