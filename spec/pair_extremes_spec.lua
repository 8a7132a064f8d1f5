-- Poses and sizes at which rounding decides.
local bodies = require "spec.support.bodies"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local vec3, quat, moved = thud.vec3, thud.quat, bodies.moved
local ROUNDS = require "spec.support.rounds"

local function for_seeds(seeds, test)
  for seed = 1, seeds * ROUNDS do
    local ok, message = pcall(test, new_random(seed))
    if not ok then
      error(("seed %d: %s"):format(seed, message), 0)
    end
  end
end

local function box_hull(half)
  return thud.hull((thud.aabb(-half, half):corners()))
end

-- Each reaches exactly `size` below its position.
local standers = {
  function(size)
    return thud.sphere(0, 0, 0, size)
  end,
  function(size)
    return thud.capsule(0, -size / 2, 0, 0, size / 2, 0, size / 2)
  end,
  function(size)
    return thud.capsule(-size, 0, size, size, 0, -size, size)
  end,
  function(size)
    return thud.obb(0, 0, 0, size, size, size)
  end,
  function(size)
    return box_hull(vec3(size, size, size))
  end,
}

-- Each has its top at y = 0.
local floors = {
  function(size)
    return thud.obb(0, -size, 0, size, size, size)
  end,
  function(size)
    return box_hull(vec3(size, size, size)):set_position(0, -size, 0)
  end,
  function(size)
    return thud
      .mesh({ -1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1 }, { 1, 2, 3, 2, 4, 3 })
      :set_scale(size)
  end,
  function()
    return thud.plane(0, 0, 0, 0, 1, 0)
  end,
}

describe("where rounding decides", function()
  it("a shape of any size stands, slides and lands on a turned floor of any size", function()
    for_seeds(800, function(random)
      local size = random:pick { 1e-4, 1, 1e3 }
      local floor_size = math.min(size * random:pick { 1, 8, 1e3, 1e6, 1e10 }, 1e6)
      local turn = random:chance(0.8) and quat(random:rotation()) or quat(0, 0, 0, 1)
      local shift = vec3(random:direction()) * random:pick { 0, 5e6 }
      local x, _, z = random:point(floor_size * random:pick { 0, 0.9 })
      local shape = random:pick(standers)(size):set_position(x, size, z)
      shape:set_rotation(quat.from_axis_angle(vec3.up, random:pick { 0, 1e-9, 1 }))
      shape = bodies.carried(shape, 1, turn, shift)
      local floor = bodies.carried(random:pick(floors)(floor_size), 1, turn, shift)
      local up, near = turn * vec3.up, 1e-13 * floor_size + 1e-14 * shift:length()

      assert(shape:intersects(floor), "not touching")
      check.near(0, shape:contact(floor), near, "depth at rest")
      local along = turn * vec3(random:number(-1, 1), 0, random:number(-1, 1)) * floor_size
      assert(not shape:sweep(floor, along), "stopped sliding")
      assert(not shape:sweep(floor, up * size), "stopped rising")
      assert(shape:sweep(floor, up * -size) == 0, "not stopped sinking")
      local height = math.max(size * 10 ^ random:integer(-12, 1), 4 * near)
      local lifted = moved(shape, up * height)
      check.near(height, lifted:distance(floor), near, "height")
      assert(not lifted:sweep(floor, along), "stopped hovering")
      local drop = 10 ^ random:integer(5, 11)
      local fraction, _, _, _, nx, ny, nz = lifted:sweep(floor, up * -drop)
      check.near(height, fraction * drop, near, "fall")
      check.near(1, up:dot(nx, ny, nz), 1e-9 + near / size, "normal")
      local depth = math.min(height, size / 4)
      check.near(depth, moved(shape, up * -depth):contact(floor), near, "depth")
    end)
  end)

  it("faces and edges that are all but parallel have the gap that brute force finds", function()
    for_seeds(500, function(random)
      local dice = bodies.dice(random, true)
      local function nudged(kind)
        local tiny = 10 ^ -random:integer(4, 15)
        local turn = quat.from_axis_angle(vec3(random:direction()), tiny)
        return bodies.make(dice, kind, turn, vec3(random:point(tiny)))
      end
      local a = nudged(random:pick { "obb", "capsule", "hull", "sphere" })
      local b = nudged(random:pick { "obb", "capsule", "hull", "mesh" })
      local depth = a.shape:contact(b.shape)
      check.near(bodies.gap(a, b), depth and -depth or a.shape:distance(b.shape))
    end)
  end)

  it("a hull whose vertices are far from its own origin answers as one whose are near", function()
    for_seeds(300, function(random)
      local dice = bodies.dice(random, random:chance(0.5))
      local shift, points, far_points = vec3(4e6, -3e6, 5e6), dice:points(8, 1.5), {}
      for i, point in ipairs(points) do
        far_points[i] = point + shift
      end
      local hull, other = thud.hull(points), bodies.make(dice, random:pick(bodies.kinds)).shape
      local far_hull, far_other = thud.hull(far_points), moved(other, shift)
      check.near(hull:distance(other), far_hull:distance(far_other), 1e-6, "distance")
      check.near(hull:contact(other) or 0, far_hull:contact(far_other) or 0, 1e-6, "depth")
      if not hull:intersects(other) then
        local motion = vec3(random:point(3))
        check.near(hull:sweep(other, motion) or 2, far_hull:sweep(far_other, motion) or 2, 1e-4)
      end
    end)
  end)

  it("the least and greatest numbers that a call accepts give a sound answer", function()
    local sizes = { 0, 0, 5e-324, 1e-160, 1e-80, 1e-12, 1, 1, 1e12 }
    for_seeds(1500, function(random)
      local function vector()
        local size = random:pick(sizes)
        local x, y, z = random:point(1)
        return vec3(x * size, y * random:pick { size, random:pick(sizes) }, z * size)
      end
      local function convex()
        local size, kind = random:pick(sizes), random:integer(1, 4)
        local shape = kind == 1 and thud.sphere(vector(), size)
          or kind == 2 and thud.capsule(vector(), vector(), size)
          or kind == 3 and thud.obb(vector(), size, random:pick(sizes), random:pick(sizes))
          or thud.hull { vector(), vector(), vector(), vector() }
        return shape:set_rotation(random:rotation()):set_scale(random:pick { 1, 1, 1e-12, 1e12 })
      end
      local a = convex()
      local b = random:chance(0.3) and thud.mesh { vector(), vector(), vector() } or convex()
      local distance = a:distance(b)
      assert(distance >= 0 and distance < math.huge, "distance")
      assert(a:intersects(b) == b:intersects(a), "not symmetric")
      for _, touch in ipairs { { a:contact(b) }, { a:sweep(b, vector()) } } do
        if touch[1] then
          assert(touch[1] >= 0 and math.abs(touch[1] + touch[2] + touch[3] + touch[4]) < math.huge)
          check.near(1, math.sqrt(touch[5] ^ 2 + touch[6] ^ 2 + touch[7] ^ 2), 1e-9, "normal")
        end
      end
      assert(b:closest_point(vector()) < math.huge, "closest point")
    end)
  end)

  it("round hulls are left just touching by their contact, however deep", function()
    for_seeds(10, function(random)
      local points = {}
      for i = 1, random:pick { 30, 500, 2000 } do
        points[i] = vec3(random:direction())
      end
      local a = thud.hull(points)
      for _ = 1, 6 do
        local offset = vec3(random:direction()) * random:pick { 0, 0.01, 0.5, 1.2 }
        local b = moved(a, offset):set_rotation(random:rotation())
        local depth, x, y, z, nx, ny, nz = a:contact(b)
        check.near(0, a:closest_point(x, y, z) + b:closest_point(x, y, z), 1e-9, "the point")
        assert(depth <= 2.01 - offset:length(), "deeper than the spheres round them")
        local gap = moved(a, vec3(nx, ny, nz) * (depth + 1e-6)):distance(b)
        assert(gap > 0.99e-6, "not parted")
        check.near(0, moved(a, vec3(nx, ny, nz) * depth):distance(b), 1e-12, "gap after the move")
      end
    end)
  end)

  it("nothing slips through a seam or a corner of the ground, however thin or fast", function()
    local ground = thud.heightfield { columns = 9, rows = 9, heights = terrain.hills }
    local thin = {
      thud.sphere(0, 0, 0, 0),
      thud.sphere(0, 0, 0, 1e-9),
      thud.capsule(0, -1, 0, 0, 1, 0, 0),
      thud.capsule(-0.5, 0, 0, 0.5, 0, 0, 0),
      thud.obb(0, 0, 0, 0.5, 0.5, 0),
      thud.obb(0, 0, 0, 0.5, 0, 0.5),
      thud.hull { 0, 0, 0, 0, 1, 0.5, 0, 1, -0.5 },
    }
    for_seeds(800, function(random)
      local x, z = random:integer(4, 12) / 2, random:integer(4, 12) / 2
      local way = random:chance(0.5) and vec3.up or vec3(random:number(-0.2, 0.2), 1, 0)
      way = way * random:pick { 1, -1 }
      local height = random:pick { 8, 1e3, 1e7 }
      local start = vec3(x, (ground:height_at(x, z)), z) + way * height
      local turn = random:chance(0.5) and quat(random:rotation()) or quat(0, 0, 0, 1)
      local shape = bodies.carried(moved(random:pick(thin), start), 1, turn, vec3.zero)
      local reach = height * random:pick { 2, 1e4 }
      local fraction = shape:sweep(bodies.carried(ground, 1, turn, vec3.zero), turn * way * -reach)
      assert(fraction and fraction * reach <= height + 1e-6, "it passed through")
    end)
  end)
end)
