local check = require "spec.support.check"
local clouds = require "spec.support.clouds"
local new_random = require "spec.support.random"
local thud = require "thud"

local vec3 = thud.vec3
local from_matrix = thud.frustum.from_matrix

local function square_camera(far)
  return thud.frustum { fov = math.pi / 2, aspect = 1, near = 1, far = far }
end

describe("a frustum", function()
  it("touches a plane that only its far edge reaches", function()
    local frustum = thud.frustum { fov = math.pi / 2, near = 1, far = 10 }
    assert.is_true(frustum:intersects(thud.plane(0, -10, 0, 0, 1, 0)))
    assert.is_false(frustum:intersects(thud.plane(0, -10 - 1e-11, 0, 0, 1, 0)))
  end)

  it("is exact where tests of planes or of corners alone are not", function()
    assert.is_false(square_camera(10):intersects(thud.aabb(11, -1, -20, 30, 1, -5)))
    assert.is_true(square_camera(10):intersects(thud.aabb(-50, -0.1, -5.1, 50, 0.1, -4.9)))
  end)

  it("counts touching, and holds its own corners", function()
    local frustum = square_camera(10)
    assert.is_true(frustum:contains(5, 5, -5))
    assert.is_false(frustum:contains(5.001, 5, -5))
    assert.is_true(frustum:intersects(thud.sphere(0, 0, -11, 1)))
    assert.is_true(frustum:contains(thud.sphere(0, 0, -9, 1)))
    assert.is_false(frustum:contains(thud.sphere(0, 0, -9, 1.001)))
    local corners, count = frustum:corners()
    check.all_near({ -1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -10, -10, -10 }, corners)
    assert.same({ 8, 12 }, { count, (select(2, frustum:lines())) })
    frustum:set { position = { 3, 40, 500 }, target = { 1, 2, 3 } }
    clouds.check_inside(frustum, clouds.from_flat(frustum:corners()), "corners")
  end)

  local function random_shapes(random)
    local points = clouds.of(6, function()
      return random:point(2)
    end)
    return {
      thud.sphere(0, 0, 0, random:number(0, 3)),
      thud.aabb.fit(points),
      thud.obb(0, 0, 0, 0.1, 1, 4, random:rotation()),
      thud.capsule(points[1], points[2], random:number()),
      thud.hull(points):set_scale(1, -2, 1),
      thud.mesh(points):set_rotation(random:rotation()),
      thud.heightfield { heights = { 0, 1, 2, 0, 1, 0 }, columns = 3, rows = 2 },
      thud.plane(0, 0, 0, random:direction()),
    }
  end

  it("answers as the hull of its corners, for every kind", function()
    local random, met, held = new_random(1), 0, 0
    for _ = 1, 150 do
      local position, direction = vec3(random:point(100)), vec3(random:direction())
      local frustum = thud.frustum {
        position = position,
        target = position + direction,
        fov = random:number(0.3, 2),
        aspect = random:number(0.5, 2),
        near = random:number(0, 3),
        far = random:number(8, 20),
      }
      local hull = thud.hull((frustum:corners()))
      for _, shape in ipairs(random_shapes(random)) do
        shape:set_position(position + direction * random:number(0, 15) + vec3(random:point(6)))
        local meets, holds = frustum:intersects(shape), frustum:contains(shape)
        assert(meets == hull:intersects(shape), thud.type(shape))
        if thud.type(shape) == "mesh" or thud.type(shape) == "heightfield" then
          shape = thud.hull((shape:lines()))
        end
        assert(holds == (thud.type(shape) ~= "plane" and hull:contains(shape)), thud.type(shape))
        met, held = met + (meets and 1 or 0), held + (holds and 1 or 0)
      end
    end
    assert.is_true(held > 50 and met > held + 200 and met < 1000)
  end)

  it("may have no end", function()
    local frustum = square_camera(math.huge)
    assert.is_true(frustum:contains(thud.sphere(0, 0, -1e11, 1)))
    assert.is_true(frustum:intersects(thud.aabb(-1e10, 0, -1e9, 1e10, 1, -1e9)))
    assert.is_true(frustum:intersects(thud.sphere(1e6 + 1, 1e6 + 1, -1e6, 0.82)))
    assert.is_false(frustum:intersects(thud.sphere(1e6 + 1, 1e6 + 1, -1e6, 0.81)))
    assert.is_true(frustum:intersects(thud.plane(0, -1e9, 0, 0, 1, 0)))
    assert.is_false(frustum:intersects(thud.plane(0, 0, 0, 0, 0.9, -1)))
    check.near(-1e6, frustum:corners()[24], 2)
  end)

  it("projects to pixels with y down, and picks through them", function()
    local frustum = square_camera(10):set { aspect = 2 }
    check.all_near({ 600, 100 }, { frustum:project(5, 2.5, -5, 800, 400) })
    check.all_near({ -400, 200 }, { frustum:project(-80, 0, -20, 800, 400) })
    assert.is_nil(frustum:project(0, 0, 1, 800, 400))
    assert.is_nil(frustum:project(0, 0, 0, 800, 400))
    check.all_near({ 0, 0, 0, 2 / 3, 1 / 3, -2 / 3 }, { frustum:ray(600, 100, 800, 400) })
  end)

  it("keeps what `set` is not given", function()
    local frustum = square_camera(10):set { position = { 0, 0, 5 } }
    check.all_near({ 0, 0, 5, 0, 0, -1 }, { frustum:ray(1, 1, 2, 2) })
    frustum:set { target = vec3.zero }:set { position = { 0, 5, 0 } }
    check.all_near({ 0, 5, 0, 0, -1, 0 }, { frustum:ray(1, 1, 2, 2) })
    check.all_near({ 2, 0 }, { frustum:project(5, 0, -5, 2, 2) }, 1e-9, "from above")
  end)

  it("refuses a wrong camera, and stays as it was", function()
    local frustum = square_camera(10)
    for message, options in pairs {
      ["fov: must be less than pi radians, got 60"] = { fov = 60 },
      ["aspect: must be positive"] = { aspect = 0 },
      ["near: must not be negative"] = { near = -1 },
      ["far: must be greater than near"] = { near = 10 },
      ["target: must differ from position"] = { target = vec3.zero },
      ["up: must not be zero"] = { position = vec3.up, up = vec3.zero },
      ["unknown option 'fovy'"] = { fovy = 1 },
    } do
      check.raises(message, frustum.set, frustum, options)
    end
    assert.same(square_camera(10):corners(), (frustum:corners()))
    check.raises("width: must be positive", frustum.ray, frustum, 0, 0, 0, 1)
  end)

  it("raises if reading its options calls it again without end", function()
    local frustum, call = square_camera(10), nil
    local options = setmetatable({}, {
      __index = function()
        call()
      end,
    })
    local matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.2, -2.2, 0, 0, -1, 0 }
    for _, each in ipairs {
      function()
        thud.frustum { position = options }
      end,
      function()
        frustum:set(options)
      end,
      function()
        from_matrix(matrix, options)
      end,
    } do
      call = each
      check.raises("stack overflow", call)
    end
  end)

  it("makes no garbage", function()
    local frustum, options = square_camera(10), { position = vec3() }
    local box = thud.aabb(11, -1, -20, 30, 1, -5)
    check.no_garbage(function(i)
      frustum:set(options):intersects(box)
      frustum:contains(box)
      frustum:ray(frustum:project(i, 0, -5, 800, 600), 0, 800, 600)
    end)
  end)
end)

describe("a frustum from a matrix", function()
  -- All of these look along +X from (1, 2, 3), see 90 degrees by 2:1, and reach from 1 to 11.
  local camera = thud.frustum {
    position = { 1, 2, 3 },
    target = { 2, 2, 3 },
    fov = math.pi / 2,
    aspect = 2,
    near = 1,
    far = 11,
  }
  local view = { 0, 0, 1, -3, 0, 1, 0, -2, -1, 0, 0, 1, 0, 0, 0, 1 }

  local function perspective(y_scale, z_scale, z_offset)
    return { 0.5, 0, 0, 0, 0, y_scale, 0, 0, 0, 0, z_scale, z_offset, 0, 0, -1, 0 }
  end
  local gl = perspective(1, -1.2, -2.2)

  local function transposed(matrix)
    local result = {}
    for i = 0, 15 do
      result[i + 1] = matrix[i % 4 * 4 + math.floor(i / 4) + 1]
    end
    return result
  end

  local function check_is_camera(frustum)
    check.all_near(camera:corners(), (frustum:corners()))
    check.all_near({ camera:ray(10, 20, 800, 400) }, { frustum:ray(10, 20, 800, 400) })
    check.all_near({ camera:project(5, 3, 4, 800, 400) }, { frustum:project(5, 3, 4, 800, 400) })
    assert.is_true(frustum:contains(11.9, 2, 3) and not frustum:contains(12.1, 2, 3))
  end

  it("takes rows as g3d keeps them, columns as cpml does, and a product", function()
    check_is_camera(from_matrix(gl, { view = view }))
    check_is_camera(from_matrix(transposed(gl), { view = transposed(view), layout = "column" }))
    check_is_camera(
      from_matrix { { 0, 0, 0.5, -1.5 }, { 0, 1, 0, -2 }, { 1.2, 0, 0, -3.4 }, { 1, 0, 0, -1 } }
    )
  end)

  it("takes each range of depth", function()
    check_is_camera(from_matrix(perspective(1, -1.1, -1.1), { view = view, depth = "zero_to_one" }))
    check_is_camera(from_matrix(perspective(1, 0.1, 1.1), { view = view, depth = "reversed" }))
  end)

  it("takes an object like LÖVR's, which is by column and has y down", function()
    local function mat4(rows)
      return {
        unpack = function(_, raw)
          return (table.unpack or unpack)(transposed(rows), 1, raw and 16 or 10)
        end,
      }
    end
    local projection = mat4(perspective(-1, -1.1, -1.1))
    check_is_camera(from_matrix(projection, { view = mat4(view), depth = "zero_to_one" }))
    local as_given = from_matrix(projection, { depth = "zero_to_one", y_down = false })
    check.all_near({ 1, 2 }, { as_given:project(0, 5, -5, 2, 2) })
  end)

  it("may be infinite, also with reversed depth", function()
    for _, frustum in ipairs {
      from_matrix({ 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.1, 0, 0, -1, 0 }, { depth = "reversed" }),
      from_matrix(perspective(1, -1, -0.2)),
      from_matrix(perspective(1, 1e-7 - 1, -0.2)),
    } do
      assert.is_true(frustum:contains(0, 0, -1e9))
      assert.is_false(frustum:contains(0, 0, -0.05))
      assert.is_false(frustum:contains(0, 0, 1))
    end
  end)

  it("may be orthographic", function()
    local box = { 0.25, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.2, -1.2, 0, 0, 0, 1 }
    local frustum = from_matrix(box, { view = view })
    check.all_near({ 2, 0, -1, 2, 0, 7, 2, 4, -1, 2, 4, 7, 12, 0, -1 }, (frustum:corners()))
    check.all_near({ 2, 4, -1, 1, 0, 0 }, { frustum:ray(0, 0, 800, 400) })
    check.all_near({ 600, 100 }, { frustum:project(50, 3, 5, 800, 400) })
    assert.is_nil(frustum:project(0, 3, 5, 800, 400))
    assert.is_true(frustum:intersects(thud.sphere(5, 5, 8, 1.42)))
    assert.is_false(frustum:intersects(thud.sphere(5, 5, 8, 1.41)))
  end)

  it("may be off centre, with a slanted near plane", function()
    local matrix = { 1, 0, 0.3, 0, 0, 1, -0.2, 0, 0.05, 0, -1.2, -2.2, 0, 0, -1, 0 }
    local frustum, random = from_matrix(matrix), new_random(2)
    for _ = 1, 1000 do
      local point, clip = vec3(random:point(8)) - vec3(0, 0, 7), {}
      for row = 1, 4 do
        clip[row] = point:dot(matrix[4 * row - 3], matrix[4 * row - 2], matrix[4 * row - 1])
          + matrix[4 * row]
      end
      local inside = math.max(math.abs(clip[1]), math.abs(clip[2]), math.abs(clip[3])) <= clip[4]
      assert(frustum:contains(point) == inside)
      assert(frustum:intersects(thud.sphere(point, 0)) == inside)
    end
  end)

  it("becomes the camera that it was on `set`", function()
    check_is_camera(from_matrix(gl, { view = view }):set {})
  end)

  it("refuses what is no projection", function()
    check.raises("matrix: expected a matrix of 16 numbers, got table", from_matrix, { 1, 2, 3 })
    check.raises(
      "view: expected a matrix of 16 numbers, got string",
      from_matrix,
      gl,
      { view = "" }
    )
    check.raises("matrix: must not be NaN", from_matrix, perspective(0 / 0, 1, 1))
    check.raises("matrix: is not a projection", from_matrix, perspective(0, -1.2, -2.2))
    check.raises("check depth and layout", from_matrix, perspective(1, 0, 0.1))
    check.raises('layout: must be "row" or "column"', from_matrix, gl, { layout = "rows" })
  end)
end)
