local check = require "spec.support.check"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3, quat = thud.vec3, thud.quat
local QUARTER_TURN = quat.from_axis_angle(vec3.back, math.pi / 2)

describe("a solid", function()
  it("reads back exactly as given", function()
    local a, b = vec3(0.1, 0.2, 0.3), vec3(0.7, 1.1, 1e9)
    local box, capsule = thud.aabb(a, b):set_scale(1), thud.capsule(a, b, 0.4):set_rotation(quat())
    assert.same(
      { a, b, (a + b) / 2, (b - a) / 2 },
      { box.min, box.max, box.center, box.half_extents }
    )
    assert.same({ a, b, 0.4 }, { capsule.a, capsule.b, capsule.radius })
    local sphere, obb = thud.sphere(a, 2), thud.obb(a, b, QUARTER_TURN)
    assert.same({ a, 2, a, b }, { sphere.center, sphere.radius, obb.center, obb.half_extents })
    assert.equal(QUARTER_TURN, quat(obb:rotation()))
    local plane = thud.plane(0, 1, 0, 0, 5, 0)
    assert.same({ vec3.up, -3 }, { plane.normal, plane:signed_distance(7, -2, 7) })
  end)

  it("has read-only fields that are copies", function()
    local sphere = thud.sphere(1, 2, 3, 4)
    sphere.center.x = 9
    assert.equal(1, sphere.center.x)
    assert.is_nil(sphere.half_extents)
    check.raises("the fields of a sphere are read-only", function()
      sphere.radius = 1
    end)
  end)

  it("refuses wrong sizes", function()
    check.raises("radius: must not be negative", thud.sphere, 0, 0, 0, -1)
    check.raises("center: must not be NaN", thud.sphere, 0, 0 / 0, 0, 1)
    check.raises("max: must not be less than min, but its y is", thud.aabb, 0, 0, 0, 1, -1, 1)
    check.raises("half_extents: must not be negative", thud.obb, 0, 0, 0, 1, 1, -1)
    check.raises("b: must be between -1e12 and 1e12", thud.capsule, 0, 0, 0, 2e12, 0, 0, 1)
    check.raises("normal: must not be zero", thud.plane, 0, 0, 0, 0, 0, 0)
  end)
end)

describe("a pose", function()
  it("is absolute, and about the shape's position", function()
    local capsule = thud.capsule(0, 0, 0, 0, 2, 0, 0.5)
    assert.same({ 0, 1, 0 }, { capsule:position() })
    for _ = 1, 2 do
      capsule:set_scale(3):set_rotation(QUARTER_TURN):set_position(10, 0, 0)
    end
    check.all_near({ 13, 0, 0 }, { capsule.a:unpack() })
    check.all_near({ 7, 0, 0 }, { capsule.b:unpack() })
    assert.same({ 1.5, 3, 3, 3 }, { capsule.radius, capsule:scale() })
    local plane = thud.plane(vec3.zero, vec3.up):set_rotation(QUARTER_TURN)
    check.all_near({ -1, 0, 0 }, { plane.normal:unpack() })
  end)

  it("stretches a box along its own axes", function()
    assert.equal(vec3(2, 3, 4), thud.aabb(0, 0, 0, 2, 2, 2):set_scale(1, 2, 3).max)
    local obb = thud.obb(0, 0, 0, 1, 1, 1, QUARTER_TURN):set_scale { 5, 1, 1 }
    check.near(5, (obb:height_at(0, 0)))
  end)

  it("is refused if the kind cannot take it, and nothing changes", function()
    local box, sphere = thud.aabb(0, 0, 0, 1, 1, 1), thud.sphere(0, 0, 0, 1)
    check.raises("rotation: an aabb cannot turn", box.set_rotation, box, QUARTER_TURN)
    check.raises("scale: only a mesh, hull or heightfield", box.set_scale, box, -1)
    check.raises("takes only an even scale", sphere.set_scale, sphere, 1, 2, 1)
    check.raises("scale: each factor's size", sphere.set_scale, sphere, 0)
    check.raises("self: expected shape, got number", sphere.set_position, 1, 2, 3)
    assert.same({ "aabb", vec3(1, 1, 1), 1 }, { thud.type(box), box.max, sphere.radius })
  end)

  it("is not shared with a clone", function()
    for _, shape in ipairs { thud.sphere(0, 0, 0, 1), thud.hull { 0, 0, 0, 1, 1, 1 } } do
      local clone = shape:set_position(1, 2, 3):clone()
      shape:set_position(vec3.zero)
      assert.same({ thud.type(shape), 1, 2, 3 }, { thud.type(clone), clone:position() })
    end
  end)

  it("is set and read without garbage", function()
    local obb = thud.obb(0, 0, 0, 1, 1, 1)
    check.no_garbage(function(i)
      obb:set_position(i, 0, 0):set_rotation(0, i, 0, 1):set_scale(i):position()
    end)
  end)
end)

describe("a ray against a solid", function()
  it("may have zero components", function()
    local box = thud.aabb(0, 0, 0, 1, 1, 1)
    assert.same({ 1, 0, 1, 0.5, -1, 0, 0 }, { box:raycast(-1, 1, 0.5, 1, 0, 0) })
    assert.is_nil(box:raycast(-1, 1.001, 0.5, 1, 0, 0))
  end)

  it("measures in world units", function()
    assert.equal(19, (thud.aabb(19, -1, -1, 21, 1, 1):raycast(0, 0, 0, 10, 0, 0)))
  end)

  it("keeps its precision far away", function()
    for _, shape in ipairs { thud.sphere(0, 0, 0, 0.1), thud.capsule(0, 0, -1, 0, 0, 1, 0.1) } do
      check.near(9999999.968775, shape:raycast(-1e7, 0.095, 0, 1, 0, 0), 1e-6)
      assert.is_nil(shape:raycast(-1e7, 0.105, 0, 1, 0, 0))
    end
  end)

  -- Each has its top at y = 2, over the origin.
  local function each_kind()
    return ipairs {
      thud.sphere(0, 0, 0, 2),
      thud.aabb(-2, -2, -2, 2, 2, 2),
      thud.obb(0, 0, 0, 2, 2, 2, { 0, 1, 0 }),
      thud.capsule(0, -1, 0, 0, 1, 0, 1),
      thud.capsule(-1, 0, 0, 1, 0, 0, 2),
      thud.plane(0, 2, 0, 0, 1, 0),
      thud.hull((thud.aabb(-2, -2, -2, 2, 2, 2):corners())),
    }
  end

  it("stops at once inside or on the surface", function()
    for _, shape in each_kind() do
      assert.same({ 0, 0, 1, 0, -1, 0, 0 }, { shape:raycast(0, 1, 0, 1, 0, 0) })
      assert.same({ 0, 0, 2, 0, 0, -1, 0 }, { shape:raycast(0, 2, 0, 0, 1, 0) })
    end
  end)

  it("reaches exactly to max, and gives no -0", function()
    for _, shape in each_kind() do
      local distance, _, _, _, nx, ny, nz, triangle = shape:raycast(0, 5, 0, 0, -1, 0, 3)
      assert.same({ 3, math.huge, 1, math.huge }, { distance, 1 / nx, ny, 1 / nz, triangle })
      assert.is_nil(shape:raycast(0, 5, 0, 0, -1, 0, 2.999))
      assert.is_nil(shape:raycast(0, 5, 0, 0, 1, 0))
    end
  end)

  it("hits solids of no size head on", function()
    for _, shape in ipairs {
      thud.sphere(0, 0, 0, 0),
      thud.aabb(0, 0, 0, 0, 0, 0),
      thud.obb(0, 0, 0, 1, 0, 1),
      thud.capsule(0, 0, 0, 0, 0, 0, 0),
      thud.capsule(-1, 0, 0, 1, 0, 0, 0),
    } do
      assert.same({ 5, 0, 0, 0, 0, 1, 0 }, { shape:raycast(0, 5, 0, 0, -1, 0) })
    end
  end)

  -- Steps along the ray by the distance to the shape, which cannot overshoot.
  local function march(shape, origin, direction)
    local travelled = 0
    for _ = 1, 5000 do
      local gap = shape:closest_point(origin + direction * travelled)
      if gap < 1e-11 or travelled > 1e3 then
        break
      end
      travelled = travelled + gap
    end
    return travelled <= 1e3 and travelled or nil
  end

  it("agrees with marching toward the closest point", function()
    local random, hits = new_random(2), 0
    for _ = 1, 40 do
      for _, shape in each_kind() do
        shape:set_position(random:point(1)):set_scale(random:number(0.5, 1.5))
        if thud.type(shape) ~= "aabb" then
          shape:set_rotation(random:rotation())
        end
        local origin = vec3(random:direction()) * 8
        local direction = (vec3(random:point(3)) - origin):normalize()
        local distance, x, y, z, nx, ny, nz = shape:raycast(origin, direction, 1e3)
        check.near(march(shape, origin, direction) or -1, distance or -1, 1e-6, thud.type(shape))
        if distance and distance > 0 then
          hits = hits + 1
          check.near(1, shape:closest_point(x + nx, y + ny, z + nz), 1e-6, "along the normal")
        end
      end
    end
    assert.is_true(hits > 80)
  end)
end)
