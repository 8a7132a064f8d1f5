local thud = require "thud"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"

-- Heights that float32 holds exactly, so that a mesh has the very same triangles.
local function rough(x, z)
  return math.floor(terrain.hills(x, z) * 256) / 256
end

local function check_same_rays(field, mesh, random, count)
  local hits = 0
  for _ = 1, count do
    local near = { mesh:triangle(random:integer(1, mesh.triangle_count)) }
    local origin = thud.vec3(near) + thud.vec3(random:point(random:pick { 1, 10, 100 }))
    local direction = random:pick {
      { random:direction() },
      thud.vec3(near):lerp(near[4], near[5], near[6], 0.5):lerp(near[7], near[8], near[9], 0.3)
        - origin,
      { 0, -1, 0 },
      { random:pick { -1, 1 }, 0, 0 },
    }
    local max = random:pick { 0.5, 5, 2 ^ random:number(0, 7), math.huge }
    local expected, actual =
      { mesh:raycast(origin, direction, max) }, { field:raycast(origin, direction, max) }
    assert(expected[8] == actual[8], "the heightfield hit another triangle than its mesh")
    check.all_near(expected, actual, 1e-8)
    hits = hits + (expected[1] and 1 or 0)
    local x, z = origin.x, origin.z
    check.same_results({ mesh:height_at(x, z) }, { field:height_at(x, z) }, 1e-8)
  end
  assert(hits > count / 50, "too few rays hit to tell")
end

describe("a heightfield #kernel", function()
  it("takes a flat array, rows or a function", function()
    for _, field in ipairs {
      thud.heightfield {
        heights = { 0, 1, 2, 6, 7, 8 },
        columns = 3,
        rows = 2,
        spacing = 2,
        height_scale = 2,
      },
      thud.heightfield { heights = { { 0, 2, 4 }, { 12, 14, 16 } }, spacing = 2 },
      thud.heightfield {
        heights = function(x, z)
          return x + 6 * z
        end,
        columns = 3,
        rows = 2,
        spacing = 2,
      },
    } do
      assert.same({ "heightfield", 3, 2 }, { thud.type(field), field.columns, field.rows })
      check.near(9, field:height_at(3, 1), 1e-9)
      assert.is_nil(field:height_at(4.001, 1))
    end
  end)

  it("names what is wrong with its input", function()
    local function refuses(text, options)
      check.raises(text, thud.heightfield, options)
    end
    refuses("heights: is missing", {})
    refuses("columns: is missing", { heights = rough })
    refuses("columns: must be a whole number from 2", { heights = rough, columns = 1, rows = 2 })
    refuses(
      "rows: columns × rows is beyond the limit",
      { heights = rough, columns = 1e6, rows = 1e6 }
    )
    refuses("heights: has 3 numbers", { heights = { 1, 2, 3 }, columns = 2, rows = 2 })
    refuses("heights: row 2 is not an array of 2", { heights = { { 1, 2 }, { 3 } } })
    refuses("heights[2]: must not be NaN", { heights = { 1, 0 / 0, 3, 4 }, columns = 2, rows = 2 })
    refuses("heights: expected a number, got string", { heights = tostring, columns = 2, rows = 2 })
    refuses("spacing: must be positive", { heights = { { 1, 2 }, { 3, 4 } }, spacing = 0 })
    refuses("times height_scale", { heights = { { 1, 2 }, { 3, 4 } }, height_scale = 1e12 })
    refuses("unknown option 'size'", { heights = { { 1, 2 }, { 3, 4 } }, size = 2 })
    local field = thud.heightfield { heights = { { 1, 2 }, { 3, 4 } } }
    check.raises("row: must be a whole number from 1 to 2", field.set_height, field, 1, 3, 0)
  end)

  it("is hit straight down on a cell line and on its border", function()
    local field = thud.heightfield {
      heights = function(x, z)
        return 0.1 * x + 0.05 * z
      end,
      columns = 9,
      rows = 9,
      spacing = 5,
    }
    check.near(9.3684435, field:raycast(5, 10, 2.63113, 0, -1, 0), 1e-6)
    check.near(4, field:raycast(40, 10, 40, 0, -1, 0), 1e-6)
    check.near(6, field:height_at(40, 40), 1e-6)
  end)

  it("answers as its mesh does, at any size and in any pose", function()
    local random = new_random(1)
    for _, size in ipairs { { 2, 2 }, { 5, 17 }, { 18, 6 }, { 70, 67 }, { 300, 2 } } do
      local scale = random:pick { 1, -2 }
      local field = thud.heightfield {
        heights = rough,
        columns = size[1],
        rows = size[2],
        spacing = 0.5,
        height_scale = scale,
      }
      local mesh = thud.mesh(terrain.grid(size[1], size[2], 0.5, function(x, z)
        return rough(x, z) * scale
      end))
      check_same_rays(field, mesh, random, 1000)
      local rotation = { random:rotation() }
      for _, shape in ipairs { field, mesh } do
        shape:set_position(1e5, 3, -7):set_rotation(rotation):set_scale(2, -1, 3)
      end
      check_same_rays(field, mesh, random, 300)
    end
  end)

  it("finds a spike at either end of a ray, wherever the ray lies among the tiles", function()
    local random = new_random(2)
    local field = thud.heightfield {
      heights = function()
        return 0
      end,
      columns = 301,
      rows = 270,
    }
    for _ = 1, 4000 do
      local x, z = random:integer(1, 299), random:integer(1, 268)
      -- Near the lengths at which a ray needs tiles of the next size.
      local length = 3 * 4 ^ random:integer(0, 3) + random:number(-2, 2)
      local along = thud.vec3(random:pick { -1, 1 }, 0, random:pick { -1, 0, 1, random:number() })
      along = random:chance(0.5) and along or thud.vec3(along.z, 0, along.x)
      local far, near = thud.vec3(x, 0.7, z) - along * length, thud.vec3(x, 0.7, z) - along * 0.7
      field:set_height(x + 1, z + 1, 1)
      local distance = assert(field:raycast(far, along))
      assert(field:raycast(far, along, distance), "missed a spike at the end")
      assert(field:raycast(near, along, distance), "missed a spike at the start")
      field:set_height(x + 1, z + 1, 0)
    end
  end)

  it("loses no ray at a sample, however high, steep or far along it stands", function()
    local random = new_random(3)
    for _, case in ipairs {
      { columns = 9, rows = 9, spacing = 0.37, relief = 0.1 },
      { columns = 6, rows = 7, spacing = 1e-3, relief = 50 },
      { columns = 4000, rows = 3, spacing = 1.1, relief = 0.01 },
    } do
      local field = thud.heightfield {
        heights = function()
          return random:number(-case.relief, case.relief)
        end,
        columns = case.columns,
        rows = case.rows,
        spacing = case.spacing,
        height_scale = 0.7,
      }
      local lean = 0.2 * math.min(1, case.spacing / case.relief)
      for _ = 1, 3000 do
        local x = random:integer(0, case.columns - 1) * case.spacing
        local z = random:integer(0, case.rows - 1) * case.spacing
        local up = thud.vec3(random:number(-lean, lean), 1, random:number(-lean, lean))
        local distance = field:raycast(thud.vec3(x, field:height_at(x, z), z) + up, -up)
        check.near(up:length(), assert(distance, "lost a ray"), 1e-3)
      end
    end
  end)

  it("is hit a rounding error beyond its far border", function()
    local field =
      thud.heightfield { heights = rough, columns = 4001, rows = 3, height_scale = 0.01 }
    for z = 0, 2, 0.125 do
      check.near(9 - field:height_at(4000, z), field:raycast(4000.0004, 9, z, 0, -1, 0), 1e-5)
    end
  end)

  it("picks its mesh's triangle on every line and sample", function()
    local field = thud.heightfield { heights = rough, columns = 7, rows = 6 }
    local mesh = thud.mesh(terrain.grid(7, 6, 1, rough))
    for x = 0, 6, 0.5 do
      for z = 0, 5, 0.5 do
        check.same_results({ mesh:height_at(x, z) }, { field:height_at(x, z) })
        check.same_results(
          { mesh:raycast(x, 9, z, 0, -1, 0) },
          { field:raycast(x, 9, z, 0, -1, 0) }
        )
      end
    end
  end)

  it("follows set_height up and down, and leaves its clones as they were", function()
    local random = new_random(2)
    local field = thud.heightfield { heights = rough, columns = 67, rows = 20 }
    local clone, vertices, indices = field:clone(), terrain.grid(67, 20, 1, rough)
    local original = thud.mesh(vertices, indices)
    for _ = 1, 300 do
      local column, row, height =
        random:integer(1, 67), random:integer(1, 20), random:integer(-90, 90)
      field:set_height(column, row, height)
      vertices[(row - 1) * 67 + column][2] = height
    end
    check_same_rays(field, thud.mesh(vertices, indices), random, 1500)
    check_same_rays(clone, original, random, 300)
  end)

  it("keeps its precision at a great height, in under 3 bytes a triangle", function()
    local field = thud.heightfield {
      heights = function(x, z)
        return 5e6 + terrain.hills(x, z)
      end,
      columns = 100,
      rows = 100,
    }
    check.near(5e6 + terrain.hills(31, 47), field:height_at(31, 47), 1e-5)
    assert.is_true(field.bytes / (2 * 99 * 99) < 3)
  end)
end)
