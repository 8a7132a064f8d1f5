-- world:walk on floors, slopes and stairs.
local Stage = require "spec.support.stage"
local check = require "spec.support.check"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local SKIN, FALL = Stage.SKIN, -0.003
local SURFACES, BLOCKS = { "solid", "mesh", "heightfield" }, { "solid", "mesh" }
local BODIES = { "capsule", "sphere", "box", "hull" }

local function incline(degrees)
  return function(x)
    return x * math.tan(math.rad(degrees))
  end
end

-- Level as far as x = 0.
local function ramp(degrees)
  return function(x)
    return math.max(x, 0) * math.tan(math.rad(degrees))
  end
end

describe("walk on a floor", function()
  Stage.each(SURFACES, BODIES, function(variant, name)
    it("does not catch on seams " .. name, function()
      local stage = Stage.new(variant)
      if variant.material == "solid" then
        for x = -16, 16 do
          stage:block(x, x, -1, -1, x + 1, 0, 0)
          stage:block(x + 100, x, -1, 0, x + 1, 0, 1)
        end
      else
        stage:ground(incline(0))
      end
      stage:spawn(-15, 1, 0):settle()
      for step = 1, 600 do
        local x, y, z, grounded, wall, ceiling = stage:walk(0.05, FALL, 0)
        check.all_near({ -15 + step * 0.05, SKIN, 0 }, { x, y, z }, 1e-8)
        assert(grounded and wall == false and ceiling == false)
      end
    end)

    it("leaves the ground in a jump " .. name, function()
      local stage = Stage.new(variant)
      stage:ground(incline(0))
      stage:spawn(0, 1, 0):settle()
      local _, y, _, grounded = stage:walk(0.05, 0.083, 0)
      check.near(SKIN + 0.083, y, 1e-8)
      assert.is_false(grounded)
      assert.is_nil(stage.world:ground("hero"))
      _, y, _, grounded = stage:walk(0.05, -0.01, 0)
      check.near(SKIN + 0.073, y, 1e-8, "a falling body is not snapped")
      assert.is_false(grounded)
    end)

    it("lands from any speed " .. name, function()
      local stage = Stage.new(variant)
      stage:ground(incline(0))
      stage:spawn(0, 0, 0)
      for _, speed in ipairs { 100, 1e6, 1e12 } do
        stage:place("hero", 0.3, 10, 0.4)
        check.all_near({ 0.3, SKIN, 0.4 }, { stage:walk(0, -speed, 0) }, 1e-5)
      end
    end)
  end)

  it("reports the ground's item, normal and triangle", function()
    local stage = Stage.new { material = "mesh" }
    stage:ground(incline(30))
    local x, y, z = stage:spawn(0.6, 3, 0.2):settle()
    local ground, nx, ny, nz, triangle = stage.world:ground("hero")
    assert.equal("ground", ground)
    check.all_near({ -0.5, math.sqrt(0.75), 0 }, { nx, ny, nz }, 1e-6)
    assert.equal(
      select(9, stage.world:raycast(x, y + 0.5, z, -nx, -ny, -nz, 1, { ignore = "hero" })),
      triangle
    )
  end)

  it("snaps down by `snap` and no farther, and not once its position is set", function()
    for drop, stays_grounded in pairs { [0.29] = true, [0.9] = false } do
      for _, body in ipairs(BODIES) do
        local stage = Stage.new { body = body }
        stage:floor()
        stage:block("ledge", -5, 0, -5, 0, drop, 5)
        stage:spawn(-1, 2, 0):settle()
        local always = true
        for _ = 1, 40 do
          always = select(4, stage:walk(0.05, FALL, 0)) and always
        end
        assert.equal(stays_grounded, always)
      end
    end
    local stage = Stage.new()
    stage:floor()
    stage:spawn(0, 1, 0):settle()
    stage:place("hero", 0, 0.2, 0)
    assert.is_false(select(4, stage:walk(0, FALL, 0)))
  end)
end)

describe("walk on a slope", function()
  Stage.each(SURFACES, BODIES, function(variant, name)
    it("neither creeps nor bounces " .. name, function()
      local stage = Stage.new(variant)
      stage:ground(incline(30))
      local x0, y0, z0 = stage:spawn(5.3, 5, 0.2):settle()
      check.all_near({ 5.3, 0.2 }, { x0, z0 }, 1e-9)
      check.all_near({ x0, y0, z0 }, { stage:run(100, 0, -0.16, 0) }, 1e-9)
      for _, direction in ipairs { -1, 1 } do
        for _ = 1, 50 do
          local x, y, _, grounded, wall = stage:walk(direction * 0.1, FALL, 0)
          check.all_near({ 0.1 * direction, 0.057735 * direction }, { x - x0, y - y0 }, 1e-5)
          assert(grounded and not wall)
          x0, y0 = x, y
        end
      end
    end)

    it("climbs max_slope and no more " .. name, function()
      for degrees, climbs in pairs { [45] = true, [47] = false, [70] = false } do
        local stage = Stage.new(variant)
        stage:ground(ramp(degrees))
        stage:spawn(-1, 1, 0):settle()
        local x, y, _, grounded, wall = stage:run(60, 0.05, FALL, 0)
        assert(grounded)
        assert.equal(climbs, not wall)
        check.near(climbs and 2 or SKIN, climbs and x or y, 1e-6)
      end
    end)

    it("cannot jump up a steep one, or slide up along it " .. name, function()
      local stage = Stage.new(variant)
      stage:ground(ramp(50))
      stage:spawn(-1, 1, -15):settle()
      local speed, jumps = 0, 0
      for _ = 1, 200 do
        local _, y, _, grounded = stage:walk(0.1, speed / 60, 0.1)
        assert(y < 0.9, "higher than one jump")
        assert(not grounded or y < SKIN + 1e-6, "standing on the slope")
        jumps = jumps + (grounded and 1 or 0)
        speed = grounded and 4 or speed - 10 / 60
      end
      assert(jumps >= 3)
      check.near(5, select(3, stage:position()), 1e-3, "the motion along the slope")
    end)
  end)

  it("follows hills at any speed", function()
    local stage = Stage.new()
    stage:add(
      "hills",
      thud.mesh(terrain.grid(60, 9, 1, function(x)
        return 2 * math.sin(x * 0.3)
      end))
    )
    stage:spawn(0, 0, 0)
    for _, stride in ipairs { 0.01, 0.5, 2.5 } do
      stage:place("hero", 2, 5, 4.3)
      stage:settle()
      for _ = 1, 50 / stride do
        assert(select(4, stage:walk(stride, 0, 0)), "left the ground")
      end
      check.near(52, (stage:position()), 1e-6)
    end
  end)

  it("cannot climb the ridge of a steep pyramid, or a boulder", function()
    local pyramid = thud.hull { { -3, 0, 0 }, { 0, 0, -3 }, { 3, 0, 0 }, { 0, 0, 3 }, { 0, 4, 0 } }
    for _, obstacle in ipairs { pyramid, thud.sphere(0, -1, 0, 3) } do
      for _, body in ipairs(BODIES) do
        local stage = Stage.new { body = body }
        stage:floor()
        stage:add("obstacle", obstacle)
        stage:spawn(-4, 1, 0):settle()
        for _ = 1, 100 do
          check.near(SKIN, select(2, stage:walk(0.03, FALL, 0)), 1e-6, body)
        end
      end
    end
  end)

  it("stands in a gully between two steep slopes, and can walk along it", function()
    local stage = Stage.new { material = "heightfield" }
    stage:ground(function(x)
      return 2 * math.abs(x)
    end)
    local x, y = stage:spawn(1, 5, 0):settle()
    check.near(0, x, 1e-6)
    local moved = { stage:run(20, 0, FALL, 0.1) }
    check.all_near({ 0, y, 2 }, moved, 1e-6)
    assert.is_true(moved[4])
  end)

  it("takes max_slope from the item", function()
    for degrees, x in pairs { [20] = -0.137, [65] = 2 } do
      local stage = Stage.new { material = "mesh" }
      stage:ground(ramp(degrees == 20 and 30 or 60))
      stage:spawn(-1, 1, 0, { max_slope = math.rad(degrees) }):settle()
      check.near(x, (stage:run(60, 0.05, FALL, 0)), 1e-3)
    end
  end)
end)

describe("walk at a step", function()
  local RATES_AND_ANGLES =
    { { 30, 0 }, { 30, 80 }, { 60, 45 }, { 144, 20 }, { 1000, 0 }, { 1, 30 } }

  -- Starts just short of a step at x = 0, and goes `depth` toward it at `degrees` from head on.
  local function approach(stage, stride, degrees, depth)
    local angle = math.rad(degrees)
    stage:place("hero", -0.55, 0.1, 0)
    stage:settle()
    local x, z = stride * math.cos(angle), stride * math.sin(angle)
    for _ = 1, math.ceil(depth / x) do
      assert(select(4, stage:walk(x, -stride * stride * 40, z)), "left the ground")
    end
    return stage:position()
  end

  local function stage_with_step(variant, riser, options)
    local stage = Stage.new(variant)
    stage:floor()
    stage:block("step", 0, 0, -50, 50, riser, 50)
    return stage:spawn(0, 0, 0, options)
  end

  Stage.each(BLOCKS, { "capsule", "thin capsule", "sphere", "box", "hull" }, function(variant, name)
    it("climbs 0.25 and never 0.35, at any frame rate and angle " .. name, function()
      local low, high = stage_with_step(variant, 0.25), stage_with_step(variant, 0.35)
      for _, way in ipairs(RATES_AND_ANGLES) do
        local stride, degrees = 0.5 / way[1], way[2]
        local x, y = approach(low, stride, degrees, 0.6)
        assert(x >= 0.05 - 1e-6, "the step slowed it")
        check.near(0.25 + SKIN, y, 1e-6)
        x, y = approach(high, stride, degrees, 0.6)
        assert(x < 0)
        check.near(SKIN, y, 1e-6)
        assert.equal("step", (high.world:wall("hero")))
      end
    end)

    it("goes up and down a flight, always grounded " .. name, function()
      local stage = Stage.new(variant)
      stage:floor()
      for i = 1, 6 do
        stage:block(i, i * 0.28, 0, -5, 9, i * 0.3, 5)
      end
      stage:spawn(-1, 1, 0):settle()
      for _, way in ipairs { { 0.04, 3, 1.8 }, { -0.04, -1, 0 } } do
        for _ = 1, 100 do
          local _, _, _, grounded, wall = stage:walk(way[1], FALL, 0.01)
          assert(grounded and not wall)
        end
        check.all_near({ way[2], way[3] + SKIN }, { stage:position() }, 1e-6)
      end
    end)

    it("is stopped by a low ceiling " .. name, function()
      local height = variant.body == "sphere" and 1 or 2
      for headroom, climbs in pairs { [0.15] = false, [0.28] = true } do
        local stage = stage_with_step(variant, 0.25)
        stage:block("ceiling", -9, height + headroom, -9, 9, 5, 9)
        local x, y = approach(stage, 0.02, 10, 1)
        assert.equal(climbs, x > 0)
        check.near(SKIN + (climbs and 0.25 or 0), y, 1e-6)
      end
    end)
  end)

  it("keeps a wide box on the stairs as it runs down", function()
    local stage = Stage.new()
    for i = 0, 19 do
      stage:block(i, -5, -9, -5, i * 0.3, -0.25 * i, 5)
    end
    stage.body = thud.aabb(-1, 0, -1, 1, 2, 1)
    stage:spawn(0, 1, 0):settle()
    for step = 1, 6 do
      local x, _, _, grounded = stage:walk(1, FALL, 0)
      check.near(step, x, 1e-6)
      assert.is_true(grounded)
    end
  end)

  it("climbs at a grazing angle in tiny steps", function()
    for _, body in ipairs { "capsule", "thin capsule" } do
      local stage = stage_with_step({ body = body }, 0.25)
      check.near(0.25 + SKIN, select(2, approach(stage, 0.0005, 80, 0.6)), 1e-6)
    end
  end)

  it("climbs a tread that overhangs its riser", function()
    for body in pairs(Stage.bodies) do
      for _, stride in ipairs { 0.0005, 0.02 } do
        local stage = stage_with_step({ body = body }, 0.25)
        stage:block("nosing", -0.03, 0.22, -9, 0, 0.25, 9)
        check.near(0.25 + SKIN, select(2, approach(stage, stride, 20, 0.6)), 1e-6, body)
      end
    end
  end)

  it("rests on an edge without slipping", function()
    local stage = stage_with_step({}, 0.25)
    local x, y = approach(stage, 0.01, 0, 0.15)
    assert(y > 0.05 and y < 0.2)
    check.all_near({ x, y, 0 }, { stage:run(100, 0, -0.1, 0) })
    assert.same({ "step", 0, 1, 0 }, { stage.world:ground("hero") })
  end)

  it("judges by the real height, however round the body", function()
    for riser, climbs in pairs { [0.29] = true, [0.31] = false } do
      local stage = Stage.new()
      stage.body = thud.sphere(0, 3, 0, 3)
      stage:floor()
      stage:block("step", 0, 0, -9, 9, riser, 9)
      stage:spawn(-2, 1, 0):settle()
      assert.equal(climbs, stage:run(100, 0.03, FALL, 0) > 0)
    end
    assert(approach(stage_with_step({}, 0.05, { step_height = 0 }), 0.01, 0, 1) < 0)
    assert(approach(stage_with_step({}, 0.9, { step_height = 1 }), 0.01, 0, 1) > 0)
  end)

  it("measures a step from the slope that leads up to it", function()
    for riser, climbs in pairs { [0.25] = true, [0.35] = false } do
      for _, body in ipairs { "capsule", "thin capsule" } do
        local stage = Stage.new { material = "mesh", body = body }
        stage:ground(incline(20))
        stage:block("step", 0, -1, -9, 9, riser, 9)
        stage:spawn(-1, 1, 0):settle()
        assert.equal(climbs, stage:run(150, 0.01, FALL, 0) > 0)
      end
    end
  end)

  it("takes bevelled, round and thin obstacles by their height too", function()
    local obstacles = {
      bevel = function(h)
        return thud
          .mesh(terrain.grid(30, 30, 0.2, function(x)
            return x > 0 and h or 0
          end))
          :set_position(0, 0, -3)
      end,
      log = function(h)
        return thud.capsule(0, h / 2, -5, 0, h / 2, 5, h / 2)
      end,
      fence = function(h)
        return thud.mesh({ 0, 0, -5, 0, 0, 5, 0, h, 5, 0, h, -5 }, { 1, 2, 3, 1, 3, 4 })
      end,
    }
    for kind, make in pairs(obstacles) do
      for height, climbs in pairs { [0.26] = true, [0.36] = false } do
        for _, body in ipairs { "capsule", "thin capsule", "box" } do
          for _, stride in ipairs { 0.004, 0.4 } do
            local stage = Stage.new { body = body }
            stage:floor()
            stage:add(kind, make(height))
            stage:spawn(-0.8, 1, 0):settle()
            local x = stage:run(2 / stride, stride, FALL, 0)
            assert.equal(climbs, x > 1, ("%s, %s of %g, by %g"):format(body, kind, height, stride))
          end
        end
      end
    end
  end)

  it("climbs a step in a heightfield", function()
    for riser, climbs in pairs { [0.25] = true, [0.35] = false } do
      local stage = Stage.new()
      local function height(x)
        return x > 2 and riser or 0
      end
      stage:add(
        "ground",
        thud.heightfield { heights = height, columns = 81, rows = 41, spacing = 0.05 }
      )
      stage:spawn(1.4, 1, 0.7):settle()
      assert.equal(climbs, stage:run(200, 0.005, FALL, 0.002) > 2.3)
    end
  end)
end)
