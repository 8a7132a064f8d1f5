-- An item's uneven scale over a turned shape is a shear, which no rotation and scale describe.
local bodies = require "spec.support.bodies"
local check = require "spec.support.check"
local clouds = require "spec.support.clouds"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local vec3, quat = thud.vec3, thud.quat
local QUARTER_TURN = { 0, 0, math.pi / 2 }
local NEAR = 1e-5

local function as_item(shape, options)
  local world = thud.world()
  world:add("item", shape, options)
  return world:shape "item"
end

-- Each gives a shape about its origin, and the vertices that `bake` makes the same shape from.
local makers = {}

function makers.hull(random)
  local points = bodies.dice(random):points(12, 1.5)
  return thud.hull(points), points, thud.hull
end

function makers.mesh(random)
  local points = terrain.soup(random, 40, 1.5)
  return thud.mesh(points), points, thud.mesh
end

function makers.heightfield()
  local vertices, indices = terrain.grid(7, 7, 0.4, terrain.hills)
  local field = thud.heightfield { heights = terrain.hills, columns = 7, rows = 7, spacing = 0.4 }
  return field, vertices, function(points)
    return thud.mesh(points, indices)
  end
end

-- A sheared shape, and a plain one made from its vertices as they then stand.
local function sheared_and_baked(kind, random)
  local dice, shape, points, bake = bodies.dice(random), makers[kind](random)
  local turn, scale, item_turn = dice:rotation(), dice:scale(), dice:rotation()
  local item_scale = random:pick { dice:scale() * vec3(1, 3, 1), 1 / scale, vec3(-1, 1, 1) }
  shape:set_rotation(turn):set_scale(scale)
  local baked = bake(clouds.of(#points, function(i)
    return item_turn * (item_scale * (turn * (scale * points[i])))
  end))
  return as_item(shape, { rotation = item_turn, scale = item_scale }), baked
end

describe("a sheared shape", function()
  it("meets a mesh where its triangles stand", function()
    local world = thud.world()
    local bar = thud.mesh({ 0, 0, 0, 1, 0, 0, 1, 0.1, 0 }):set_rotation(QUARTER_TURN)
    world:add("bar", bar, { scale = { 1, 10, 1 } })
    world:add("lid", thud.mesh { -5, 9, -5, 5, 9, -5, 0, 9, 5 })
    assert.same({ "lid" }, (world:touching "bar"))
  end)

  it(
    "holds no sphere wider than itself, although its two scales multiply to an even one",
    function()
      local hull = thud.hull((thud.aabb(-1, -2, -2, 1, 2, 2):corners()))
      hull = as_item(hull:set_scale(4, 1, 1):set_rotation(QUARTER_TURN), { scale = { 1, 4, 4 } })
      assert.is_true(hull:contains(thud.sphere(0, 0, 0, 1.9)))
      assert.is_false(hull:contains(thud.sphere(0, 0, 0, 2.1)))
    end
  )

  for _, kind in ipairs { "hull", "mesh", "heightfield" } do
    it("answers as its vertices would, as a " .. kind, function()
      local random = new_random(1)
      for _ = 1, 30 do
        local sheared, baked = sheared_and_baked(kind, random)
        check.all_near(baked:bounding_aabb():corners(), sheared:bounding_aabb():corners(), NEAR)
        check.near(baked:bounding_sphere().radius, sheared:bounding_sphere().radius, NEAR)
        for _, other_kind in ipairs(bodies.kinds) do
          local body = bodies.make(bodies.dice(random), other_kind, quat(), vec3(random:point(2)))
          local other, ray = body.shape, thud.ray(body.point, random:direction())
          assert(baked:intersects(other) == sheared:intersects(other), other_kind)
          check.near(baked:distance(other), sheared:distance(other), NEAR, other_kind)
          check.same_results({ baked:raycast(ray) }, { sheared:raycast(ray) }, NEAR)
          if bodies.is_convex(body) then
            check.near(baked:contact(other) or -1, sheared:contact(other) or -1, NEAR, other_kind)
          end
          local ball = thud.sphere(vec3(random:point(0.5)), random:number(0, 0.8))
          assert(kind ~= "hull" or baked:contains(ball) == sheared:contains(ball), "contains")
        end
      end
    end)
  end
end)
