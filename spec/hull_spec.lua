local check = require "spec.support.check"
local clouds = require "spec.support.clouds"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3, quat = thud.vec3, thud.quat

local function line_count(shape)
  return (select(2, shape:lines()))
end

describe("a hull", function()
  it("holds every point, and reaches no farther than they do", function()
    local random = new_random(1)
    clouds.each_awkward(random, 150, function(points, name)
      local hull, middle = thud.hull(points), points[1]
      clouds.check_inside(hull, points, name)
      for _ = 1, 10 do
        local direction, farthest = vec3(random:direction()), middle
        for _, point in ipairs(points) do
          farthest = direction:dot(point - farthest) > 0 and point or farthest
        end
        local beyond = farthest + direction * 1e-6
        assert(not hull:contains(beyond), name)
        check.near(1e-6, hull:closest_point(beyond), 1e-8, name)
      end
    end)
  end)

  it("answers rays as the box that it wraps, under any scale", function()
    local random = new_random(2)
    local points = clouds.from_flat(thud.aabb(-1, -2, -3, 1, 2, 3):corners())
    for _ = 1, 100 do
      points[#points + 1] = random:pick(points) * vec3(random:number(), 1, random:integer(0, 1))
    end
    local hull, obb = thud.hull(points), thud.obb(0, 0, 0, 1, 2, 3)
    assert.equal(12, line_count(hull))
    for _ = 1, 500 do
      local scale, rotation = vec3(random:point(1)) + 1.2, quat(random:rotation())
      hull:set_scale(scale * vec3(random:pick { -1, 1 }, 1, 1)):set_rotation(rotation)
      obb:set_scale(scale):set_rotation(rotation)
      local origin = vec3(random:point(random:pick { 3, 10, 1e5 }))
      local direction = vec3(random:point(3)) - origin
      local ray = thud.ray(origin, direction)
      check.same_results({ obb:raycast(ray) }, { hull:raycast(ray) }, 1e-7)
      local ball = thud.sphere(vec3(random:point(1)), random:number())
      assert(obb:contains(ball) == hull:contains(ball))
    end
  end)

  it("is hit by every ray that is aimed at one of its points", function()
    local random = new_random(3)
    local sets = clouds.awkward(random, 60)
    table.remove(sets, 1) -- Rounding the ray is enough to miss a lone point.
    for _, set in ipairs(sets) do
      local points = clouds.moved(set.points, quat(random:rotation()), 0)
      local hull = thud.hull(points)
      for _, point in ipairs(points) do
        local direction = vec3(random:direction())
        local distance = hull:raycast(point - direction * 5, direction)
        assert(distance and distance < 5 + 1e-6, set.name)
      end
    end
  end)

  it("may be a polygon, a line or a point", function()
    local square = thud.hull { 0, 0, 0, 2, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0, 2, 1, 0, 0, 2, 0, 2 }
    assert.same({ 3, 1, 0, 1, 0, 1, 0 }, { square:raycast(1, 3, 1, 0, -1, 0) })
    assert.same({ 3, 1, 0, 1, 0, -1, 0 }, { square:raycast(1, -3, 1, 0, 1, 0) })
    assert.same({ 3, 0, 0, 1, -1, 0, 0 }, { square:raycast(-3, 0, 1, 1, 0, 0) })
    assert.is_nil(square:raycast(2.001, 3, 1, 0, -1, 0))
    assert.equal(4, line_count(square))
    assert.same({ 0, 0, 0, 3, 3, 3 }, (thud.hull { 1, 1, 1, 0, 0, 0, 3, 3, 3, 2, 2, 2 }):lines())
    assert.equal(2, (thud.hull { 1, 2, 3 }:raycast(1, 2, 5, 0, 0, -1)))
  end)

  it("works at any size", function()
    for _, size in ipairs { 1e-100, 1e-9, 1, 1e11 } do
      local hull = thud.hull { 0, 0, 0, size, 0, 0, 0, size, 0, 0, 0, size }
      check.near(1.5, hull:raycast(size / 4, 2 * size, size / 4, 0, -1, 0) / size)
      assert.is_false(hull:contains(0.34 * size, 0.34 * size, 0.34 * size))
    end
  end)

  it("keeps thousands of corners", function()
    local random = new_random(4)
    local hull = thud.hull(clouds.of(5000, function()
      return random:direction()
    end))
    assert.is_true(line_count(hull) > 3 * 5000 - 50)
    for _ = 1, 200 do
      local direction = vec3(random:direction())
      check.near(9.005, hull:raycast(direction * -10, direction), 0.005)
    end
  end)

  it("needs a point", function()
    check.raises("vertices: needs at least one point", thud.hull, {})
  end)
end)
