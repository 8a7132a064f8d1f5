---The terrain and the level, each as thud and Embree hold it.
local embree = require "bench.native.embree"
local measure = require "bench.measure"
local new_random = require "spec.support.random"
local system = require "bench.native.system"
local thud = require "thud"

local sin, cos = math.sin, math.cos

local scenes = { TERRAIN_SIDE = 513 }

---@class bench.Triangles
---@field packed string The vertices, as float32s.
---@field indices integer[]

---@class bench.Scene: bench.Triangles
---@field mesh thud.Mesh
---@field embree table<string, any> A scene for each build quality.

---@param x number
---@param z number
---@return number
function scenes.height(x, z)
  return 12 * sin(0.021 * x) * cos(0.017 * z)
    + 4 * sin(0.083 * x + 1) * sin(0.071 * z + 2)
    + 0.6 * sin(0.47 * x) * cos(0.53 * z)
end

---@param list number[]
---@param a number
---@param b number
---@param c number
function scenes.append(list, a, b, c)
  local length = #list
  list[length + 1], list[length + 2], list[length + 3] = a, b, c
end

local append = scenes.append

---Cells are split and numbered as a heightfield's are.
---@param side integer Samples along each axis.
---@return bench.Triangles
function scenes.terrain_triangles(side)
  local vertices, indices = {}, {}
  for z = 0, side - 1 do
    for x = 0, side - 1 do
      append(vertices, x, scenes.height(x, z), z)
      if x < side - 1 and z < side - 1 then
        local corner = z * side + x + 1
        append(indices, corner, corner + side, corner + 1)
        append(indices, corner + 1, corner + side, corner + side + 1)
      end
    end
  end
  return { packed = system.pack_floats(vertices), indices = indices }
end

---@param triangles bench.Triangles
---@return thud.Mesh
function scenes.mesh_of(triangles)
  return thud.mesh({ data = triangles.packed }, triangles.indices)
end

---@param triangles bench.Triangles
---@return bench.Scene
local function scene_of(triangles)
  local packed, indices = triangles.packed, triangles.indices
  return {
    packed = packed,
    indices = indices,
    mesh = scenes.mesh_of(triangles),
    embree = {
      medium = embree.new(packed, indices, "medium"),
      high = embree.new(packed, indices, "high"),
    },
  }
end

---Three storeys of rooms, with walls, pillars and crates: about 10,000 triangles.
---@return bench.Triangles
local function generate_level()
  local random, vertices, indices = new_random(1), {}, {}
  local faces = { { 1, 2, 4, 3 }, { 5, 7, 8, 6 }, { 1, 5, 6, 2 } }
  faces[4], faces[5], faces[6] = { 3, 4, 8, 7 }, { 1, 3, 7, 5 }, { 2, 6, 8, 4 }
  local function add_box(x, y, z, width, height, depth)
    local first = math.floor(#vertices / 3)
    for i = 0, 7 do
      local along_x, along_y, along_z = i % 2, math.floor(i / 2) % 2, math.floor(i / 4)
      append(vertices, x + along_x * width, y + along_y * height, z + along_z * depth)
    end
    for _, face in ipairs(faces) do
      append(indices, first + face[1], first + face[2], first + face[3])
      append(indices, first + face[1], first + face[3], first + face[4])
    end
  end
  for room = 0, 3 * 49 - 1 do
    local x, y, z = room % 7 * 12, math.floor(room / 49) * 6, math.floor(room / 7) % 7 * 12
    add_box(x, y, z, 11.9, 0.3, 11.9)
    add_box(x, y + 0.4, z, random:number(4, 9), 4, 0.4)
    add_box(x, y + 0.4, z + 0.5, 0.4, 4, random:number(4, 9))
    for i = 1, 3 do
      add_box(x + 3 * i, y + 0.4, z + random:number(1, 10), 1, random:number(0.5, 4), 1)
    end
  end
  return { packed = system.pack_floats(vertices), indices = indices }
end

---@return string? path Nil without the folder of models.
function scenes.level_path()
  local folder = os.getenv "THUD_MODELS"
  return folder and folder ~= "" and folder .. "/levels/dungeon.obj" or nil
end

---@param path string
---@return bench.Triangles
local function load_level(path)
  local mesh = assert(thud.load(path))
  local vertices, indices, index_of = {}, {}, {}
  for triangle = 1, mesh.triangle_count do
    local corners = { mesh:triangle(triangle) }
    for i = 1, 9, 3 do
      local key = table.concat(corners, " ", i, i + 2)
      if not index_of[key] then
        append(vertices, corners[i], corners[i + 1], corners[i + 2])
        index_of[key] = math.floor(#vertices / 3)
      end
      indices[#indices + 1] = index_of[key]
    end
  end
  return { packed = system.pack_floats(vertices), indices = indices }
end

scenes.level = measure.once(function()
  local path = scenes.level_path()
  return scene_of(path and load_level(path) or generate_level())
end)

scenes.terrain = measure.once(function()
  return scene_of(scenes.terrain_triangles(scenes.TERRAIN_SIDE))
end)

scenes.heightfield = measure.once(function()
  local side = scenes.TERRAIN_SIDE
  return thud.heightfield { heights = scenes.height, columns = side, rows = side }
end)

return scenes
