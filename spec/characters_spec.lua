-- Characters among characters.
local Stage = require "spec.support.stage"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local thud = require "thud"

local SKIN, FALL = Stage.SKIN, -0.003

local function add(stage, item, x, y, z, shape)
  stage:add(item, shape or stage.body)
  stage:place(item, x, y, z)
end

-- Walks each item under gravity, by the level motion that `motion_of(item)` gives, if any.
local function play(stage, items, frames, motion_of, after_frame)
  local speeds = {}
  for _ = 1, frames do
    for _, item in ipairs(items) do
      local dx, dz
      if motion_of then
        dx, dz = motion_of(item)
      end
      speeds[item] = (speeds[item] or 0) - 20 / 3600
      if select(4, stage:move("walk", item, dx or 0, speeds[item], dz or 0)) then
        speeds[item] = 0
      end
    end
    if after_frame then
      after_frame()
    end
  end
end

local function count_to(count)
  local items = {}
  for i = 1, count do
    items[i] = i
  end
  return items
end

describe("characters that overlap", function()
  Stage.each({ "mesh" }, { "capsule", "sphere", "box", "hull" }, function(variant, name)
    it("part on one level, and come to rest " .. name, function()
      local stage, items = Stage.with_floor(variant), count_to(12)
      for _, item in ipairs(items) do
        add(stage, item, 0, 0, 0)
      end
      play(stage, items, 90, nil, function()
        for _, item in ipairs(items) do
          check.near(SKIN, select(2, stage:position(item)), 1e-4)
        end
      end)
      for _, item in ipairs(items) do
        assert.is_true(stage.world:fits(item))
        local x, y, z = stage:position(item)
        assert(x * x + z * z < 16, "it was thrown")
        check.all_near({ x, y, z }, { stage:move("walk", item, 0, FALL, 0) })
      end
    end)
  end)

  it("part when there are many, of many sizes", function()
    local stage, items, random = Stage.with_floor(), count_to(100), new_random(3)
    for _, item in ipairs(items) do
      local radius = random:number(0.3, 0.5)
      local shape = thud.capsule(0, radius, 0, 0, random:number(1.2, 1.5), 0, radius)
      add(stage, item, random:number(0, 0.2), 0, random:number(0, 0.2), shape)
    end
    play(stage, items, 180)
    for _, item in ipairs(items) do
      assert.is_true(stage.world:fits(item))
      assert.equal("floor", (stage.world:ground(item)))
    end
  end)

  it("part in slide too, and never through a wall", function()
    local stage = Stage.with_floor { material = "mesh" }
    stage:block("wall", 0.6, 0, -9, 0.6, 9, 9)
    for item = 1, 6 do
      add(stage, item, 0, 1, 0)
    end
    for frame = 1, 6 * 60 do
      local x, y = stage:move("slide", frame % 6 + 1, 0, 0, 0)
      assert(x < 0.1 and math.abs(y - 1) < 1e-6)
    end
    for item = 1, 6 do
      assert.is_true(stage.world:fits(item))
    end
  end)

  it("leave a row along a wall that is too short for them", function()
    local stage, items = Stage.with_floor(), count_to(4)
    stage:block("left", -9, 0, -9, 9, 9, -1.2)
    stage:block("right", -9, 0, 1.2, 9, 9, 9)
    stage:block("back", -9, 0, -9, -0.5 - SKIN, 9, 9)
    for _, item in ipairs(items) do
      add(stage, item, 0, SKIN, 0.4 * item - 1)
    end
    play(stage, items, 120)
    for _, item in ipairs(items) do
      assert.is_true(stage.world:fits(item))
    end
  end)

  it("do not trap each other where there is no room to part", function()
    local stage = Stage.with_floor()
    stage:block("left", -0.55, 0, -9, 9, 9, -0.55)
    stage:block("right", -0.55, 0, 0.55, 9, 9, 9)
    stage:block("back", -9, 0, -9, -0.55, 9, 9)
    for _, item in ipairs { "guard", "hero" } do
      add(stage, item, 0, 0, 0)
      stage:move("walk", item, 0, FALL, 0)
      stage:place(item, 0, SKIN, 0)
    end
    assert(stage:run(60, 0.05, FALL, 0) > 2.9)
  end)
end)

describe("a crowd that presses together", function()
  for _, mover in ipairs { "walk", "follow" } do
    it("keeps its bodies apart in " .. mover, function()
      local stage = Stage.with_floor()
      for item = 1, 30 do
        add(stage, item, item % 6 * 1.5 - 4, 0, math.floor(item / 6) * 1.5 - 4)
      end
      for frame = 0, 30 * 120 - 1 do
        local item = frame % 30 + 1
        local x, _, z = stage:position(item)
        local pace = 0.06 / math.max(math.sqrt(x * x + z * z), 0.06)
        stage:move(mover, item, -x * pace, FALL, -z * pace)
      end
      for item = 1, 30 do
        assert.equal("floor", (stage.world:ground(item)))
        for _, other in ipairs(stage.world:touching(item)) do
          assert.equal("floor", other)
        end
      end
    end)
  end
end)

describe("a character as ground", function()
  local function dropped_on(x, guards)
    local stage, items = Stage.with_floor(), { "hero" }
    for i, place in ipairs(guards) do
      add(stage, i, place[1], 0, place[2])
      items[i + 1] = i
    end
    add(stage, "hero", x, 3, 0)
    play(stage, items, 180)
    return stage, items
  end

  it("bears another only within max_slope", function()
    for x, ground in pairs { [0] = 1, [0.7] = 1, [0.75] = "floor", [1] = "floor" } do
      assert.equal(ground, (dropped_on(x, { { 0, 0 } }).world:ground("hero")))
    end
  end)

  it("is not pinned by whoever stands on it, and carries them", function()
    local stage, items = dropped_on(0.3, { { 0, 0 } })
    play(stage, items, 60, function(item)
      return item == 1 and 0.05 or 0
    end)
    check.near(3, (stage:position(1)), 1e-6)
    check.near(3.25, (stage:position()), 1e-6) -- it takes its step before the guard does
  end)

  it("does not hold one that is wedged between several", function()
    local stage = dropped_on(0, { { 0.85, 0 }, { -0.42, 0.74 }, { -0.42, -0.74 } })
    assert.equal("floor", (stage.world:ground("hero")))
    assert.is_true(stage.world:fits("hero"))
  end)

  it("is never a step", function()
    local stage = Stage.with_floor()
    add(stage, "rat", 2, 0, 0, thud.aabb(-0.2, 0, -0.2, 0.2, 0.2, 0.2))
    stage:move("walk", "rat", 0, FALL, 0)
    local x, y, _, _, wall = stage:spawn(0, 0, 0):run(60, 0.05, FALL, 0)
    assert(x < 2 and y < 0.02 and wall == "rat")
  end)
end)

describe("riders of one platform", function()
  -- Rider 1 walks into rider 2, who stands still.
  local function ride(order, speed, turn)
    local stage = Stage.new()
    stage:block("train", -4, -0.2, -4, 4, 0, 4)
    for item = 1, 6 do
      add(stage, item, item * 1.05 - 3.7, 0.1, 0)
      stage:move("walk", item, 0, -1, 0)
    end
    for frame = 1, 40 do
      stage:place("train", frame * speed, 0, 0)
      stage:turn("train", frame * turn)
      for _, item in ipairs(order) do
        stage:move("walk", item, item == 1 and turn == 0 and 0.05 or 0, FALL, 0)
      end
    end
    for item = 2, 6 do
      local arm, angle = item * 1.05 - 3.7, 40 * turn
      local expected = { 40 * speed + arm * math.cos(angle), SKIN, -arm * math.sin(angle) }
      check.all_near(expected, { stage:position(item) }, 1e-6)
      assert.is_true(stage.world:fits(item))
    end
  end

  it("keep their places, in any order of the calls and at any speed", function()
    for _, order in ipairs { { 1, 2, 3, 4, 5, 6 }, { 6, 5, 4, 3, 2, 1 }, { 3, 1, 6, 2, 5, 4 } } do
      for _, speed in ipairs { 0.02, 0.2, -0.5, 1.05, -3, 40 } do
        ride(order, speed, 0)
      end
      ride(order, 0.3, 0.2)
    end
  end)
end)
