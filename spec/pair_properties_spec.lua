-- What must hold for every pair of kinds, on seeded shapes.
local bodies = require "spec.support.bodies"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3, moved = thud.vec3, bodies.moved
local ROUNDS = require "spec.support.rounds"
local NEAR = 1e-9

-- Odd seeds are on the lattice.
local function for_pairs(first_kinds, seeds, test)
  for i, first in ipairs(first_kinds) do
    for j, second in ipairs(bodies.kinds) do
      for seed = 1, seeds * ROUNDS do
        local dice = bodies.dice(new_random(seed * 64 + i * 8 + j), seed % 2 == 1)
        local ok, message = pcall(test, bodies.make(dice, first), bodies.make(dice, second), dice)
        if not ok then
          error(("%s and %s, seed %d: %s"):format(first, second, seed, message), 0)
        end
      end
    end
  end
end

local function touch_of(amount, x, y, z, nx, ny, nz)
  if amount then
    check.near(1, vec3(nx, ny, nz):length(), 1e-12, "the normal's length")
    return amount, vec3(x, y, z), vec3(nx, ny, nz)
  end
end

local function assert_on(shape, point, tolerance)
  check.near(0, shape:closest_point(point), tolerance or NEAR, "the way from the point")
end

local function aimed_motion(a, b, dice)
  return (b.point - a.point + dice:vector(-1, 1)) * dice.random:pick { 1, 2, 4, 1024 }
end

local function check_sweep(shape, other, motion, unit)
  local near = NEAR * unit
  local fraction, point, normal = touch_of(shape:sweep(other, motion))
  if fraction then
    assert(fraction >= 0 and fraction <= 1, "the fraction is out of range")
    local stopped = moved(shape, motion * fraction)
    local is_graze = stopped:sweep(other, motion) ~= 0
    local closing = -normal:dot(motion:normalize())
    assert(closing > (is_graze and -1e-6 or 0), "the normal does not oppose the motion")
    check.near(0, stopped:distance(other), near, "the gap at the end")
    assert_on(other, point, near)
    if fraction > 0 then
      assert_on(stopped, point, near)
    end
  end
  if not shape:intersects(other) then
    assert(fraction or not moved(shape, motion):intersects(other), "it ends touching, with no hit")
    -- Steps of the distance itself cannot jump over anything.
    local reached, last = 0, fraction or 1
    for _ = 1, 24 do
      local here = moved(shape, motion * math.min(reached, last))
      assert((here:contact(other) or 0) <= 2e-6 * unit, "it went in before the hit")
      if reached >= last then
        break
      end
      reached = reached + (here:distance(other) + 0.05 * unit) / motion:length()
    end
  end
  return fraction
end

describe("every pair of kinds", function()
  it("has the gap and the depth that brute force finds", function()
    for_pairs(bodies.kinds, 8, function(a, b)
      local gap = bodies.gap(a, b)
      check.near(math.max(gap, 0), a.shape:distance(b.shape), NEAR, "distance")
      assert(a.shape:intersects(b.shape) == (gap < 1e-13), "intersects")
      if gap < 1e-13 and (bodies.is_convex(a) or bodies.is_convex(b)) then
        check.near(-gap, a.shape:contact(b.shape), NEAR, "depth")
      end
    end)
  end)

  it("intersects either way round exactly when the distance is 0", function()
    for_pairs(bodies.kinds, 20, function(a, b)
      local intersects, distance = a.shape:intersects(b.shape), a.shape:distance(b.shape)
      assert(intersects == b.shape:intersects(a.shape), "not symmetric")
      assert(intersects == (distance == 0), "at odds with the distance")
      check.near(distance, b.shape:distance(a.shape), NEAR)
      if bodies.is_convex(a) or bodies.is_convex(b) then
        assert(intersects == (a.shape:contact(b.shape) ~= nil), "at odds with the contact")
      end
    end)
  end)

  it("is parted by its contact and by no less, and the point is in both", function()
    for_pairs(bodies.kinds, 24, function(a, b)
      if not (bodies.is_convex(a) or bodies.is_convex(b)) then
        return
      end
      local depth, point, normal = touch_of(a.shape:contact(b.shape))
      if not depth then
        return
      end
      assert_on(a.shape, point)
      assert_on(b.shape, point)
      check.near(0, moved(a.shape, normal * depth):distance(b.shape), 1e-14, "gap after the move")
      assert(moved(a.shape, normal * depth * 0.99):intersects(b.shape), "less was enough")
      if not bodies.is_surface(a) and not bodies.is_surface(b) then
        check.near(1e-6, moved(a.shape, normal * (depth + 1e-6)):distance(b.shape), NEAR, "gap")
      end
    end)
  end)

  it("ends a sweep touching, having met nothing earlier", function()
    local hits = 0
    for_pairs(bodies.convex_kinds, 24, function(a, b, dice)
      local motion = aimed_motion(a, b, dice)
      local start = moved(a.shape, motion:normalize() * -dice.random:pick { 0, 4 })
      hits = hits + (check_sweep(start, b.shape, motion, 1) and 1 or 0)
    end)
    assert(hits > 300 * ROUNDS)
  end)

  it("is stopped at once going on from a sweep, and not going back or along", function()
    for_pairs(bodies.convex_kinds, 16, function(a, b, dice)
      local motion = aimed_motion(a, b, dice)
      local fraction, _, normal = touch_of(a.shape:sweep(b.shape, motion))
      if not fraction or a.shape:intersects(b.shape) then
        return
      end
      local stopped = moved(a.shape, motion * fraction)
      assert(not stopped:sweep(b.shape, motion * -fraction / 1024), "stopped going back")
      local depth = moved(stopped, motion:normalize() * 1e-3):contact(b.shape) or 0
      assert(depth < 1e-5 or stopped:sweep(b.shape, motion) == 0, "not stopped going on")
      if not bodies.is_surface(b) and not bodies.is_flat(a) then
        assert(not stopped:sweep(b.shape, normal:cross(dice:vector(-1, 1))), "stopped going along")
      end
    end)
  end)

  it("answers the same when both are turned, scaled and carried far away", function()
    for_pairs(bodies.kinds, 16, function(a, b, dice)
      local random = dice.random
      local size, turn = random:pick { 1e-4, 1, 1e6 }, thud.quat(random:rotation())
      local way = random:pick { 0, 5e6 }
      local shift = vec3(random:direction()) * way
      local near = NEAR * size + 1e-14 * way
      local c = bodies.carried(a.shape, size, turn, shift)
      local d = bodies.carried(b.shape, size, turn, shift)
      check.near(a.shape:distance(b.shape) * size, c:distance(d), near, "distance")
      assert(c:intersects(d) or not a.shape:intersects(b.shape), "no longer touching")
      if not bodies.is_convex(a) then
        return
      end
      check.near((a.shape:contact(b.shape) or 0) * size, c:contact(d) or 0, near, "depth")
      local motion = b.point - a.point + vec3(random:point(1))
      if not a.shape:intersects(b.shape) then
        local before, after = a.shape:sweep(b.shape, motion), c:sweep(d, turn * motion * size)
        check.near(before or 2, after or 2, 100 * near / size, "fraction")
      end
    end)
  end)

  it("answers for a box as for its own hull", function()
    for_pairs({ "aabb", "obb" }, 40, function(a, b, dice)
      local box, hull, other = a.shape, thud.hull(a.pieces[1].points), b.shape
      check.near(box:distance(other), hull:distance(other), NEAR, "distance")
      check.near(box:contact(other) or -1, hull:contact(other) or -1, NEAR, "depth")
      local motion = aimed_motion(a, b, dice)
      check.near(box:sweep(other, motion) or 2, hull:sweep(other, motion) or 2, NEAR, "fraction")
    end)
  end)

  it("finds the closest point that brute force does", function()
    for_pairs({ "sphere" }, 60, function(a, b)
      local gap = bodies.gap(bodies.point(a.point), b)
      local distance, x, y, z = b.shape:closest_point(a.point)
      check.near(math.max(gap, 0), distance, NEAR, "distance")
      check.near(distance, a.point:distance(x, y, z), NEAR, "the way to the point")
      assert(bodies.gap(bodies.point(vec3(x, y, z)), b) < NEAR, "the point is off the shape")
    end)
  end)

  it("contains a convex shape when each of its corners is deep enough", function()
    local inside = 0
    for_pairs(bodies.convex_kinds, 8, function(a, b)
      if bodies.is_surface(b) then
        return
      end
      b.shape:set_scale(vec3(b.shape:scale()) * 4)
      local inner, room = a.pieces[1], math.huge
      for _, corner in ipairs(inner.points) do
        local depth = thud.sphere(corner, 0):contact(b.shape) or -b.shape:closest_point(corner)
        room = math.min(room, depth - inner.radius)
      end
      assert(b.shape:contains(a.shape) == (room > -1e-13), "contains")
      inside = inside + (room > 0 and 1 or 0)
    end)
    assert(inside > 20 * ROUNDS)
  end)
end)
