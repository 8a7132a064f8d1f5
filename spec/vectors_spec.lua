local check = require "spec.support.check"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3, quat = thud.vec3, thud.quat

describe("vec3", function()
  it("is made from every form of a point", function()
    local v = vec3(1, 2, 3)
    local proxy = setmetatable({}, { __index = { x = 1, y = 2, z = 3 } })
    for _, form in ipairs { v, { 1, 2, 3 }, { x = 1, y = 2, z = 3 }, proxy } do
      assert.equal(v, vec3(form))
    end
    assert.same({ 0, 0, 0 }, { vec3():unpack() })
    assert.equal("vec3", thud.type(v))
    assert.equal("vec3(1, 2.5, 0)", tostring(vec3(1, 2.5, 0)))
  end)

  it("does arithmetic with numbers and per component", function()
    local a, b = vec3(1, 2, 3), vec3(4, -8, 6)
    assert.equal(vec3(5, -6, 9), a + b)
    assert.equal(vec3(-3, 10, -3), a - b)
    assert.equal(vec3(4, -16, 18), a * b)
    assert.equal(vec3(4, -4, 2), b / a)
    assert.equal(vec3(2, 4, 6), a * 2)
    assert.equal(vec3(2, 4, 6), 2 * a)
    assert.equal(vec3(6, 3, 2), 6 / a)
    assert.equal(vec3(2, 2, 3), a + { 1, 0, 0 })
    assert.equal(vec3(-1, -2, -3), -a)
    assert.is_false(a == b)
    assert.is_false(vec3() == quat())
  end)

  it("has methods that leave it unchanged", function()
    local v = vec3(3, 4, 0)
    assert.same({ 5, 25 }, { v:length(), v:length_squared() })
    assert.same({ 13, 169 }, { v:distance(0, 0, 12), v:distance_squared { 0, 0, 12 } })
    assert.equal(vec3(0.6, 0.8, 0), v:normalize())
    assert.equal(11, v:dot(1, 2, 3))
    assert.equal(vec3(4, -3, 0), v:cross(vec3.back))
    assert.equal(vec3(4, 4, 1), v:lerp(7, 4, 4, 0.25))
    assert.equal(vec3(3.5, 3.5, 0), v:project(2, 2, 0))
    assert.equal(vec3(3, -4, 0), v:reflect(0, 5, 0))
    check.near(math.pi / 2, v:angle(vec3.forward))
    check.near(1e-12, vec3.right:angle(1, 1e-12, 0), 1e-24)
    v:clone().x = 9
    assert.equal(vec3(3, 4, 0), v)
  end)

  it("gives no NaN for zero", function()
    local v = vec3(-1, -2, -3)
    assert.equal(vec3.zero, vec3.zero:normalize())
    assert.equal(vec3.zero, v:project(vec3.zero))
    assert.equal(v, v:reflect(vec3.zero))
    assert.equal(0, v:angle(vec3.zero))
    assert.equal(vec3.up, vec3(0, 1e-300, 0):normalize())
    for _, divisor in ipairs { 0, 1e-300, vec3.up } do
      check.raises("operand: is zero, or too near it", function()
        return v / divisor
      end)
    end
  end)

  it("cannot be grown into NaN", function()
    for method, arguments in pairs { cross = { { 1e12, -1e12, 0 } }, lerp = { vec3.zero, 1e12 } } do
      local v = vec3(1, 2, 3)
      check.raises("self: is so large", function()
        for _ = 1, 40 do
          v = v[method](v, arguments[1], arguments[2])
        end
      end)
      assert.is_true(v:length() < math.huge)
    end
  end)

  it("is changed by its fields and by set", function()
    local v = vec3()
    v.x, v.y, v.z = 1, 2, 3
    assert.same({ 1, 2, 3 }, { v.x, v.y, v.z })
    assert.is_true(rawequal(v, v:set(4, 5, 6)))
    assert.equal(vec3(4, 5, 6), v)
    assert.is_nil(v.w)
  end)

  it("keeps its constants constant", function()
    assert.equal(vec3(0, 0, -1), vec3.forward)
    assert.equal(vec3.right, vec3.forward:cross(vec3.up))
    assert.equal(vec3.zero, vec3.up + vec3.down + vec3.left + vec3.right + vec3.forward + vec3.back)
    check.raises("read-only constant", vec3.up.set, vec3.up, 1, 2, 3)
    check.raises("read-only constant", function()
      vec3.up.y = 2
    end)
    check.raises("cannot assign to 'up': it is a read-only constant", function()
      vec3.up = vec3(0, 0, 1)
    end)
    assert.equal(vec3(0, 1, 0), vec3.up)
  end)

  it("refuses wrong values", function()
    local v = vec3(1, 2, 3)
    local function assign(key, value)
      v[key] = value
    end
    check.raises("vector: is missing", vec3, 1, 2)
    check.raises("vector: expected a point or vector, got string", vec3, "1", 2, 3)
    check.raises("x: must not be NaN", assign, "x", 0 / 0)
    check.raises("y: expected a number, got string", assign, "y", "1")
    check.raises("cannot assign to 'w'", assign, "w", 1)
    check.raises("operand: expected a point or vector, got boolean", function()
      return v + true
    end)
    assert.equal(vec3(1, 2, 3), v)
  end)
end)

describe("quat", function()
  local function check_same_vector(expected, actual)
    check.all_near({ expected:unpack() }, { actual:unpack() }, 1e-12)
  end

  it("is normalised, from every form of a rotation", function()
    for _, form in ipairs { { 0, 3, 0, 4 }, { x = 0, y = 3, z = 0, w = 4 }, quat(0, 3, 0, 4) } do
      local q = quat(form)
      check.all_near({ 0, 0.6, 0, 0.8 }, { q.x, q.y, q.z, q.w })
    end
    assert.equal(quat.from_euler(0.1, 0.2, 0.3), quat { 0.1, 0.2, 0.3 })
    assert.equal("quat(0, 0, 0, 1)", tostring(quat()))
    check.raises("rotation: must not be zero", quat, 0, 0, 0, 0)
    check.raises("axis: must not be zero", quat.from_axis_angle, 0, 0, 0, 1)
  end)

  it("turns the right-handed way, x first and z last", function()
    check_same_vector(vec3.forward, quat.from_axis_angle(0, 2, 0, math.pi / 2) * vec3.right)
    local x = quat.from_axis_angle(vec3.right, 0.3)
    local y = quat.from_axis_angle(vec3.up, 0.5)
    local z = quat.from_axis_angle(vec3.back, 0.7)
    local v = vec3(1, 2, 3)
    check_same_vector(z * (y * (x * v)), quat.from_euler(0.3, 0.5, 0.7) * v)
    check_same_vector(z * (y * v), z * y * v)
    check_same_vector(v, x:inverse() * (x * v))
  end)

  it("tells a point from a rotation when multiplying", function()
    local q = quat(0, 1, 0, 1)
    assert.equal("vec3", thud.type(q * { 1, 0, 0 }))
    assert.equal("vec3", thud.type(q * { x = 1, y = 0, z = 0 }))
    assert.equal("quat", thud.type(q * { 0, 0, 0, 1 }))
    assert.equal("quat", thud.type(q * { x = 0, y = 0, z = 0, w = 1 }))
    check.raises("expected a rotation on the left, got number", function()
      return 2 * q
    end)
  end)

  it("turns one direction to another, also the opposite one", function()
    local random = new_random(1)
    for _ = 1, 50 do
      local from, to = vec3(random:direction()), vec3(random:direction())
      check_same_vector(to, quat.from_to(from * 3, to) * from)
      check_same_vector(-from, quat.from_to(from, -from) * from)
    end
  end)

  it("blends the short way at an even pace", function()
    local blend = quat():slerp(quat.from_axis_angle(vec3.up, 2 * math.pi - 1), 0.25)
    check_same_vector(quat.from_axis_angle(vec3.up, -0.25) * vec3.right, blend * vec3.right)
  end)
end)

describe("ray", function()
  it("has a unit direction and a reach", function()
    local ray = thud.ray(1, 2, 3, 10, 0, 0, 5)
    assert.same({ vec3(1, 2, 3), vec3.right, 5 }, { ray.origin, ray.direction, ray.max })
    assert.same({ 3, 2, 3 }, { ray:at(2) })
    assert.equal(5, ray:intersects(thud.sphere(7, 2, 3, 1)))
    assert.is_nil(ray:intersects(thud.sphere(7.1, 2, 3, 1)))
    assert.equal(math.huge, thud.ray(vec3.zero, vec3.up).max)
  end)

  it("refuses wrong values", function()
    check.raises("direction: must not be zero", thud.ray, 0, 0, 0, 0, 0, 0)
    check.raises("max: must not be negative", thud.ray, vec3.zero, vec3.up, -1)
    local ray = thud.ray(vec3.zero, vec3.up)
    check.raises("shape: expected shape, got ray", ray.intersects, ray, ray)
  end)
end)
