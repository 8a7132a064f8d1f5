local check = require "spec.support.check"
local clouds = require "spec.support.clouds"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3, quat = thud.vec3, thud.quat

local function volume(box)
  local half = box.half_extents
  return 8 * half.x * half.y * half.z
end

-- A sphere is the smallest exactly when its centre is in the hull of the points that it touches.
local function check_smallest(sphere, points, what)
  local center, touched = sphere.center, {}
  for _, point in ipairs(points) do
    if center:distance(point) > sphere.radius - 1e-8 then
      touched[#touched + 1] = point - center
    end
  end
  check.near(0, thud.hull(touched):closest_point(vec3.zero), 1e-7, what)
end

describe("fitting", function()
  it("holds every point, in the smallest sphere and a box no larger than the aabb", function()
    clouds.each_awkward(new_random(1), 120, function(points, name)
      local sphere, aabb, obb = thud.sphere.fit(points), thud.aabb.fit(points), thud.obb.fit(points)
      for _, shape in ipairs { sphere, aabb, obb } do
        clouds.check_inside(shape, points, name)
      end
      check_smallest(sphere, points, name)
      assert(volume(obb) <= volume(aabb), name)
    end)
  end)

  it("finds the smallest sphere round a few points", function()
    check.near(1.73205, thud.sphere.fit({ 1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1 }).radius, 1e-5)
    local random = new_random(2)
    for round = 1, 300 do
      local points = clouds.of(random:integer(2, 8), function()
        if round % 2 == 0 then
          return random:point(1)
        end
        return random:integer(-2, 2), random:integer(-2, 2), random:integer(-1, 1)
      end)
      check_smallest(thud.sphere.fit(points), points, "round " .. round)
    end
  end)

  it("finds a turned box however its inner points are spread", function()
    local random = new_random(3)
    local spreads = {
      function()
        return vec3(random:point(1))
      end,
      function()
        return vec3(1, 1, 1) * random:number(-1, 1)
      end,
      function()
        return vec3(random:point(0.05)) + 0.9
      end,
      function()
        return vec3(random:pick { -1, 1 }, random:number(-1, 1), random:number(-1, 1))
      end,
      function()
        return vec3(random:direction())
      end,
    }
    for _, half in ipairs { vec3(1, 1, 1), vec3(1, 1, 4), vec3(3, 2, 1), vec3(50, 1, 0.01) } do
      for _, spread in ipairs(spreads) do
        for _ = 1, 3 do
          local points = clouds.of(200, function()
            return spread() * half
          end)
          local box = thud.aabb(-half, half)
          for _, corner in ipairs(clouds.from_flat(box:corners())) do
            table.insert(points, random:integer(1, #points), corner)
          end
          points = clouds.moved(points, quat(random:rotation()), vec3(random:point(100)))
          check.near(1, volume(thud.obb.fit(points)) / volume(box), 1e-6)
        end
      end
    end
  end)

  it("does not round an upright box up, or its corners out", function()
    local random = new_random(7)
    for _ = 1, 50 do
      local low = vec3(random:point(1000))
      local box = thud.aabb(low, low + vec3(random:point(1)) + 1)
      local corners = clouds.from_flat(box:corners())
      assert(volume(thud.obb.fit(corners)) <= volume(box))
      clouds.check_inside(thud.obb.fit(corners), corners, "upright")
    end
    local tiniest = { vec3.zero, vec3(5e-324, 0, 0) }
    clouds.check_inside(thud.obb.fit(tiniest), tiniest, "too small to halve")
  end)

  it("comes within 1% of a box whose corners are missing", function()
    local random = new_random(4)
    local tetrahedron = clouds.from_flat { 1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1 }
    for _ = 1, 5 do
      local inside = clouds.of(1000, function()
        return random:point(1)
      end)
      for _, points in ipairs { inside, tetrahedron } do
        assert.is_true(
          volume(thud.obb.fit(clouds.moved(points, quat(random:rotation()), 0))) < 8.08
        )
      end
    end
  end)

  it("turns a flat box to the least area, and no more than it must", function()
    local turn = quat.from_axis_angle(vec3.up, 0.5)
    local obb = thud.obb.fit(thud.obb(0, 7, 0, 3, 0, 1, turn):corners())
    check.all_near({ 3, 0, 1 }, { obb.half_extents:unpack() })
    check.all_near({ turn:unpack() }, { obb:rotation() })
  end)

  it("reads packed float32s", function()
    local zero, one, two, other = "\0\0\0\0", "\0\0\128\63", "\0\0\0\64", "\255\255\255\255"
    local packed =
      { data = other .. zero:rep(3) .. other .. one .. two .. two, stride = 16, offset = 4 }
    assert.equal(vec3(1, 2, 2), thud.aabb.fit(packed).max)
    assert.equal(1.5, thud.sphere.fit(packed).radius)
    check.near(1.5, thud.obb.fit(packed).half_extents:length())
  end)

  it("needs a point", function()
    for _, kind in ipairs { thud.sphere, thud.aabb, thud.obb } do
      check.raises("vertices: needs at least one point", kind.fit, {})
    end
  end)
end)

describe("the bounds of a shape", function()
  local function posed_shapes(random)
    local points = clouds.of(90, function()
      return random:point(2)
    end)
    local function height(x, z)
      return math.sin(x) * math.cos(z)
    end
    local shapes = {
      thud.mesh(points):set_scale(1, -2, 3),
      thud.hull(points):set_scale(-3, 2, 1),
      thud.heightfield { heights = height, columns = 12, rows = 9 }:set_scale(1, 2, 0.5),
      thud.obb(0, 0, 0, 1, 2, 3),
      thud.capsule(0, 0, 0, 1, 2, 3, 0.5):set_scale(2),
      thud.sphere(0, 0, 0, 1):set_scale(2),
    }
    for _, shape in ipairs(shapes) do
      shape:set_rotation(random:rotation()):set_position(random:point(50))
    end
    return shapes
  end

  it("are those of its vertices as it now stands", function()
    local random = new_random(5)
    for _ = 1, 5 do
      local shapes = posed_shapes(random)
      for i = 1, 4 do
        local shape, points = shapes[i], clouds.from_flat(shapes[i]:lines())
        local sphere, aabb, obb =
          shape:bounding_sphere(), shape:bounding_aabb(), shape:bounding_obb()
        for _, bounds in ipairs { sphere, aabb, obb } do
          clouds.check_inside(bounds, points, thud.type(shape))
        end
        check.all_near(thud.aabb.fit(points):corners(), (aabb:corners()))
        check.near(thud.sphere.fit(points).radius, sphere.radius)
        check.near(1, volume(obb) / volume(thud.obb.fit(points)), 0.01)
      end
    end
  end)

  it("contain a convex shape", function()
    local random = new_random(6)
    for _ = 1, 20 do
      local shapes = posed_shapes(random)
      for _, shape in ipairs {
        shapes[2],
        shapes[4],
        shapes[5],
        shapes[6],
        thud.aabb.fit(shapes[4]:corners()),
      } do
        for _, method in ipairs { "bounding_sphere", "bounding_aabb", "bounding_obb" } do
          assert(shape[method](shape):contains(shape), method .. " of " .. thud.type(shape))
        end
      end
    end
  end)

  it("are tight round a capsule", function()
    local capsule = thud.capsule(0, 0, 0, 2, 4, 4, 0.5)
    check.near(3.5, capsule:bounding_sphere().radius)
    check.near(7, volume(capsule:bounding_obb()))
    assert.equal(vec3(2.5, 4.5, 4.5), capsule:bounding_aabb().max)
  end)

  it("refill `out` without garbage", function()
    local mesh = thud.mesh { 0, 0, 0, 4, 0, 0, 0, 3, 0 }
    local sphere, aabb, obb = mesh:bounding_sphere(), mesh:bounding_aabb(), mesh:bounding_obb()
    local lines, corners = {}, {}
    mesh:set_scale(2)
    check.no_garbage(function()
      mesh:bounding_sphere(sphere):lines(lines)
      mesh:bounding_aabb(aabb):corners(corners)
      mesh:bounding_obb(obb)
    end, 50)
    check.near(5, sphere.radius)
    assert.equal(vec3(8, 6, 0), aabb.max)
    check.raises("out: expected obb, got aabb", mesh.bounding_obb, mesh, aabb)
  end)

  it("do not exist for a plane", function()
    local plane = thud.plane(vec3.zero, vec3.up)
    check.raises("self: a plane is unbounded", plane.bounding_sphere, plane)
  end)
end)

describe("merging", function()
  it("keeps the outer of two nested spheres", function()
    local small, large = thud.sphere(1, 2, 3, 1), thud.sphere(1, 2, 3, 10)
    assert.same(
      { 10, 10, 1 },
      { small:merge(large).radius, large:merge(small).radius, small.radius }
    )
  end)

  it("spans two that are apart", function()
    local sphere = thud.sphere(0, 0, 0, 1):merge(thud.sphere(10, 0, 0, 3))
    assert.same({ vec3(6, 0, 0), 7 }, { sphere.center, sphere.radius })
    local box = thud.aabb(0, 0, 0, 1, 1, 1):merge(thud.aabb(-1, 2, 0, 0, 3, 0.5))
    assert.same({ vec3(-1, 0, 0), vec3(1, 3, 1) }, { box.min, box.max })
    check.raises("other: expected aabb, got sphere", box.merge, box, sphere)
  end)
end)

describe("lines and corners", function()
  it("lie on the surface", function()
    for _, shape in ipairs {
      thud.sphere(1, 2, 3, 2),
      thud.capsule(1, 2, 3, 4, 4, 4, 0.5),
      thud.capsule(1, 2, 3, 1, 2, 3, 0.5),
      thud.obb(1, 2, 3, 1, 2, 3, { 0.1, 0.2, 0.3 }),
    } do
      local lines, count = shape:lines()
      local center = vec3(shape:position())
      assert.is_true(count >= 12 and #lines == 6 * count)
      for _, point in ipairs(clouds.from_flat(lines)) do
        assert(
          shape:contains(center:lerp(point, 0.999))
            and not shape:contains(center:lerp(point, 1.001))
        )
      end
    end
  end)

  it("trim `out`, and give corners with x changing fastest", function()
    local out = thud.plane(vec3.zero, vec3.up):lines()
    local corners, count = thud.aabb(1, 2, 3, 4, 5, 6):corners(out)
    assert.same({ true, 8 }, { rawequal(out, corners), count })
    assert.same({ 1, 2, 3, 4, 2, 3, 1, 5, 3, 4, 5, 3, 1, 2, 6, 4, 2, 6, 1, 5, 6, 4, 5, 6 }, out)
  end)
end)
