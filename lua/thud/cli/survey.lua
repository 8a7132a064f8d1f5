---Goes through a mesh's triangles for what `thud info` tells of them.
local progress = require "thud.cli.progress"

-- Its square is just below 2^53, so two numbers below it make one exact key.
local PAIR_BASE = 94906249

-- A triangle this thin for its length is a line, to the precision of float32.
local THINNEST = 1e-7

---@class thud.cli.Survey
---@field area number
---@field degenerate integer
---@field open_edges integer Those that an odd number of triangles share.
---@field crowded_edges integer Those that four, six or more share.
---@field parts { material: string?, object: string?, count: integer }[]

---@return fun(key: number): integer number_of Gives each new key the next number.
local function numbering()
  local numbers, count = {}, 0
  return function(key)
    if not numbers[key] then
      count = count + 1
      numbers[key] = count
    end
    return numbers[key]
  end
end

---Files repeat a vertex at every seam of a texture, so vertices are told apart by position.
---@return fun(x: number, y: number, z: number): integer
local function point_numbering()
  local of_x, of_y, of_z = numbering(), numbering(), numbering()
  local of_xy, of_xyz = numbering(), numbering()
  return function(x, y, z)
    return of_xyz(of_xy(of_x(x) * PAIR_BASE + of_y(y)) * PAIR_BASE + of_z(z))
  end
end

---@param uses table<number, integer>
---@param from integer
---@param to integer
local function count_edge(uses, from, to)
  local key = math.min(from, to) * PAIR_BASE + math.max(from, to)
  uses[key] = (uses[key] or 0) + 1
end

---@param mesh thud.Mesh
---@param survey thud.cli.Survey
---@return table<number, integer> uses How many triangles share each edge.
local function measure(mesh, survey)
  local number_of, uses = point_numbering(), {}
  for i = 1, mesh.triangle_count do
    if i % 4096 == 0 then
      progress.show("Checking", i / mesh.triangle_count)
    end
    local ax, ay, az, bx, by, bz, cx, cy, cz = mesh:triangle(i)
    local ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
    local span =
      math.sqrt((uy * vz - uz * vy) ^ 2 + (uz * vx - ux * vz) ^ 2 + (ux * vy - uy * vx) ^ 2)
    survey.area = survey.area + span / 2
    if span <= THINNEST * math.max(ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz) then
      survey.degenerate = survey.degenerate + 1
    end
    local a, b, c = number_of(ax, ay, az), number_of(bx, by, bz), number_of(cx, cy, cz)
    if a ~= b and b ~= c and c ~= a then
      count_edge(uses, a, b)
      count_edge(uses, b, c)
      count_edge(uses, c, a)
    end
  end
  return uses
end

---@param mesh thud.Mesh
---@param survey thud.cli.Survey
local function count_parts(mesh, survey)
  local by_material = {}
  for i = 1, mesh.triangle_count do
    local material, object = mesh:part(i)
    local by_object = by_material[material or false] or {}
    by_material[material or false] = by_object
    local part = by_object[object or false]
    if not part then
      part = { material = material, object = object, count = 0 }
      by_object[object or false] = part
      survey.parts[#survey.parts + 1] = part
    end
    part.count = part.count + 1
  end
end

---@param mesh thud.Mesh
---@return thud.cli.Survey
return function(mesh)
  local survey = { area = 0, degenerate = 0, open_edges = 0, crowded_edges = 0, parts = {} }
  for _, count in pairs(measure(mesh, survey)) do
    if count % 2 == 1 then
      survey.open_edges = survey.open_edges + 1
    elseif count > 2 then
      survey.crowded_edges = survey.crowded_edges + 1
    end
  end
  count_parts(mesh, survey)
  return survey
end
