-- The LÖVE meshes that things are drawn with. Each stands on its origin.
local FORMAT = { { "VertexPosition", "float", 3 } }

local models = {}

---A mesh over a grid of points.
---@param columns integer
---@param rows integer
---@param point_at fun(column: integer, row: integer): number[] counting from 0
---@return table mesh
---@return number[][] points
local function sheet(columns, rows, point_at)
  local points, map = {}, {}
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local i = #points + 1
      points[i] = point_at(column, row)
      if column > 0 and row > 0 then
        for _, corner in ipairs { i - columns - 1, i - 1, i - columns, i - columns, i - 1, i } do
          map[#map + 1] = corner
        end
      end
    end
  end
  local mesh = love.graphics.newMesh(FORMAT, points, "triangles")
  mesh:setVertexMap(map)
  return mesh, points
end

---@param sides integer
---@param profile number[] a radius and a height for each ring
---@return table mesh
---@return number[][] points
local function lathe(sides, profile)
  return sheet(sides + 1, #profile / 2, function(side, ring)
    local angle, radius = (side + 0.5) / sides * 2 * math.pi, profile[2 * ring + 1]
    return { radius * math.cos(angle), profile[2 * ring + 2], radius * math.sin(angle) }
  end)
end

models.box = lathe(4, { 0, 0, math.sqrt(0.5), 0, math.sqrt(0.5), 1, 0, 1 })
models.gem = lathe(6, { 0, 0, 0.38, 0.55, 0.24, 0.8, 0, 0.8 })
models.person = lathe(14, { 0, 0, 0.28, 0.1, 0.4, 0.4, 0.4, 1.3, 0.28, 1.6, 0, 1.7 })
models.tree, models.tree_points =
  lathe(7, { 0.2, 0, 0.2, 0.9, 1.3, 0.9, 0.5, 2.4, 0.9, 2.4, 0, 4.2 })
models.shadow = lathe(14, { 0, 0.03, 0.5, 0.03 })

---@param heightfield thud.Heightfield
---@param spacing number
---@return table mesh
function models.terrain(heightfield, spacing)
  return (
    sheet(heightfield.columns, heightfield.rows, function(column, row)
      local x, z = column * spacing, row * spacing
      return { x, (heightfield:height_at(x, z)), z }
    end)
  )
end

-- A grid whose points are set again for each guard, to lay a cone of sight on the ground.
models.CONE_RAYS, models.CONE_STEPS = 25, 8
models.cone = sheet(models.CONE_STEPS, models.CONE_RAYS, function()
  return { 0, 0, 0 }
end)

return models
