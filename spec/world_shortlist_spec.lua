-- `pairs` keeps a shortlist of near items from frame to frame. It must never change an answer.
local Model = require "spec.support.world_model"
local new_random = require "spec.support.random"
local thud = require "thud"

local LAYERS = { "red", "blue" }

local function new_crowd(seed, case)
  local random, model = new_random(seed), Model.new(case.options)
  local crowd = { model = model }

  local function point()
    local at = thud.vec3(random:point(0.7))
    for _, axis in ipairs(model.axes) do
      local name = ("xyz"):sub(axis, axis)
      at[name] = (case.center or 0) + random:number(0, #model.axes == 2 and 24 or 12)
    end
    return at
  end

  local function shape(at, radius)
    local half = thud.vec3(radius, radius, radius)
    return random:chance(0.5) and thud.sphere(at, radius) or thud.aabb(at - half, at + half)
  end

  local function add(radius)
    local at = point()
    local origin = random:chance(0.2) and point() or nil
    local entry = model:add(shape(at, radius), { layer = random:pick(LAYERS), origin = origin })
    entry.motion = thud.vec3(random:point(0.1))
  end

  local upsets = {
    function(entry)
      model.world:set_position(entry, point())
    end,
    function(entry)
      model.world:set_shape(entry, shape(point(), random:pick { 0.2, 0.5, 0.9, 6 }))
    end,
    function(entry)
      model.world:set_rotation(entry, random:rotation())
    end,
    function(entry)
      entry.layer = random:pick { "red", "blue", "green" }
      model.world:configure(entry, { layer = entry.layer })
    end,
    function()
      model:remove(random:integer(1, #model.list))
      add(0.5)
    end,
  }

  function crowd.advance()
    if random:chance(0.1) then
      random:pick(upsets)(random:pick(model.list))
    end
    for _, entry in ipairs(model.list) do
      model.world:set_position(entry, thud.vec3(model.world:position(entry)) + entry.motion)
      model:refresh(entry)
      if random:chance(0.05) then
        entry.motion = -entry.motion
      end
    end
  end

  for i = 1, 48 do
    add(i == 20 and 6 or random:pick { 0.3, 0.5 })
  end
  return crowd
end

describe("the pairs of a crowd that moves a little each frame", function()
  local cases = {
    { "by default", options = {} },
    { "with axes xy", options = { axes = "xy" } },
    { "with axes xyz", options = { axes = "xyz" } },
    { "far out", options = {}, center = 9e11 },
    { "between two layers", options = {}, filters = { { layers = "red" }, { layers = "blue" } } },
  }
  for seed, case in ipairs(cases) do
    it("equal brute force " .. case[1], function()
      local crowd, filters = new_crowd(seed, case), case.filters or { {}, {} }
      local model = crowd.model
      for _ = 1, 80 do
        crowd.advance()
        local expected = model:pairs(filters[1], filters[2])
        Model.same(expected, model.world:pairs(filters[1], filters[2]), "pairs")
      end
    end)
  end

  -- Two spheres that stand `gap` apart along an axis, and whose shortlist has just been made.
  local function couple(axes, axis, gap)
    local world, along = thud.world { axes = axes }, thud.vec3(0, 0, 0)
    along[axis] = 1
    world:add(1, thud.sphere(0, 0, 0, 0.5))
    world:add(2, thud.sphere(along * (1 + gap), 0.5))
    world:pairs()
    world:set_position(1, along * 1e-6)
    world:pairs()
    return world, along
  end

  it("include two that rush together, from any distance along any axis", function()
    for _, axes in ipairs { "xz", "xy", "xyz" } do
      for axis in ("xyz"):gmatch(".") do
        for gap = 0.02, 3, 0.04 do
          local world, along = couple(axes, axis, gap)
          world:set_position(1, along * (gap / 2))
          world:set_position(2, along * (gap / 2 + 0.999))
          assert.same({ 1, 2 }, (world:pairs()))
        end
      end
    end
  end)

  it("include one that grows where it stands", function()
    for _, radius in ipairs { 0.95, 4 } do
      local world = couple("xz", "x", 1.3)
      world:set_shape(2, thud.sphere(2.3, 0, 0, radius))
      world:set_position(1, 0.45, 0, 0)
      world:set_position(2, 1.85, 0, 0)
      assert.same({ 1, 2 }, (world:pairs()))
    end
  end)

  it("list it once, although it was on the shortlist and has left it", function()
    local world = couple("xz", "x", 0.2)
    world:set_shape(2, thud.sphere(1.2, 0, 0, 4))
    world:set_position(2, 0.9, 0, 0)
    assert.same({ 1, 2 }, (world:pairs()))
  end)

  it("include one that takes another's place in the layer", function()
    local world = couple("xz", "x", 0.2)
    world:add(3, thud.sphere(0.5, 0, 0, 0.5))
    world:remove(2)
    world:set_position(3, 0.9, 0, 0)
    assert.same({ 1, 3 }, (world:pairs()))
  end)

  local function count_sortings(spacing, speed_at)
    local world, sortings, shift = thud.world(), 0, 0
    world:add("wide", thud.sphere(0, 0, -100, 20))
    for i = 1, 100 do
      world:add(i, thud.sphere(0, 0, 0, 0.5))
    end
    for frame = 1, 200 do
      shift = shift + speed_at(frame)
      for i = 1, 100 do
        world:set_position(i, i % 10 * spacing + shift, 0, math.floor((i - 1) / 10) * spacing)
      end
      local before = world:stats().cells_visited
      assert.equal(spacing < 1 and 180 or 0, select(2, world:pairs()))
      sortings = sortings + (world:stats().cells_visited > before + 100 and 1 or 0)
    end
    return sortings
  end

  local function slow()
    return 0.06
  end

  it("are sorted into bins only when an item has strayed half its width", function()
    assert.equal(1 + math.ceil(199 / 9), count_sortings(4, slow))
  end)

  it("are sorted every frame when the crowd is dense", function()
    assert.equal(200, count_sortings(0.9, slow))
  end)

  it("seldom get a shortlist when it would last only two frames", function()
    local sortings = count_sortings(4, function()
      return 0.3
    end)
    assert.is_true(sortings > 190)
  end)

  it("go back to a shortlist when a fast crowd slows down", function()
    local sortings = count_sortings(4, function(frame)
      return frame < 30 and 0.6 or 0.06
    end)
    assert.is_true(sortings < 60)
  end)
end)
