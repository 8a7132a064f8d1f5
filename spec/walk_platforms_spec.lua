-- world:walk on ground that moves.
local Stage = require "spec.support.stage"
local check = require "spec.support.check"

local SKIN, FALL = Stage.SKIN, -0.003

local function on_platform(variant, x)
  local stage = Stage.new(variant)
  stage:block("platform", -4, -0.2, -4, 4, 0, 4)
  stage:spawn(x or 0, 1, 0):settle()
  return stage
end

describe("a platform", function()
  Stage.each({ "solid", "mesh" }, { "capsule", "sphere", "box", "hull" }, function(variant, name)
    it("carries its rider round without drift, and without turning it " .. name, function()
      local stage = on_platform(variant, 2)
      local rotation = { stage.world:rotation("hero") }
      for step = 1, 240 do
        local angle = step * math.pi / 120
        stage:turn("platform", angle)
        local x, y, z, grounded = stage:walk(0, FALL, 0)
        check.all_near({ 2 * math.cos(angle), SKIN, -2 * math.sin(angle) }, { x, y, z }, 1e-8)
        assert(grounded)
      end
      assert.same(rotation, { stage.world:rotation("hero") })
    end)

    it("carries its rider up, down and along, at any speed " .. name, function()
      local stage = on_platform(variant)
      local height = 0
      for step, rise in ipairs { 0.01, 0.4, 5, 300, -0.01, -0.4, -5, -900 } do
        height = height + rise
        stage:place("platform", step * 3, height, 0)
        local x, y, z, grounded = stage:walk(0, FALL, 0.1)
        check.all_near({ step * 3, height + SKIN, step * 0.1 }, { x, y, z }, 1e-8)
        assert(grounded)
      end
    end)
  end)

  it("can be a heightfield", function()
    local stage = Stage.new { material = "heightfield" }
    stage:ground(math.sin)
    local x, y, z = stage:spawn(0.3, 5, 0):settle()
    stage:place("ground", 1, 2, 3)
    check.all_near({ x + 1, y + 2, z + 3 }, { stage:walk(0, FALL, 0) }, 1e-8)
  end)

  it("carries its rider as it tilts or grows", function()
    local stage = on_platform({}, 2)
    stage.world:configure("platform", { scale = 1.5 })
    check.near(3, (stage:walk(0, FALL, 0)), 1e-8)
    for step = 1, 30 do
      stage:turn("platform", step * 0.01, { 0, 0, 1 })
      assert(select(4, stage:walk(0, FALL, 0)))
    end
    check.all_near({ 3 * math.cos(0.3), 3 * math.sin(0.3) }, { stage:position() }, 0.05)
  end)

  it("does not carry its rider through a wall or a ceiling", function()
    local stage = on_platform { material = "mesh" }
    stage:block("wall", 1, 0.1, -9, 1, 9, 9)
    stage:block("ceiling", -9, 3, -9, 9, 3, 9)
    stage:place("platform", 3, 0, 0)
    local x, _, _, grounded, wall = stage:walk(0, FALL, 0)
    check.near(0.5 - SKIN, x, 1e-6)
    assert.same({ true, "wall" }, { grounded, wall })
    for step = 1, 100 do
      stage:place("platform", 3, step * 0.05, 0)
      assert(select(2, stage:walk(0, FALL, 0)) <= 1 + 1e-5)
    end
  end)

  it("lets go in a jump, when the rider is placed, and when it is removed", function()
    local stage = on_platform()
    stage:walk(0, 0.5, 0)
    stage:place("platform", 1, 0, 0)
    check.near(0, (stage:settle()))
    stage:place("hero", 0, SKIN, 0)
    stage:place("platform", 2, 0, 0)
    check.near(0, (stage:settle()))
    stage.world:remove("platform")
    stage:block("another", 50, -1, 50, 51, 0, 51)
    assert.is_nil(stage.world:ground("hero"))
    check.all_near({ 0, SKIN + FALL, 0 }, { stage:walk(0, FALL, 0) })
  end)

  it("scoops up a character that it rises into", function()
    local stage = Stage.new()
    stage:floor()
    stage:block("lift", -2, -0.5, -2, 2, -0.1, 2)
    stage:spawn(0, 1, 0):settle()
    for step = 1, 20 do
      stage:place("lift", 0, step * 0.07, 0)
      stage:walk(0, FALL, 0)
    end
    check.all_near({ 0, 1.3 + SKIN, 0 }, { stage:position() }, 1e-8)
    assert.equal("lift", (stage.world:ground("hero")))
  end)
end)
