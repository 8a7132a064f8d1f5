---An indoor level faces inward, and from outside is only a shell. A cutaway looks through the
---backs of its triangles, as a game's renderer does.
local cutaway = {}

local PROBES, MOSTLY = 40, 0.8
local MAX_LAYERS, STEP = 64, 1e-5

---@param mesh thud.Mesh
---@param triangle integer
---@param dx number
---@param dy number
---@param dz number
---@return boolean
local function shows_back(mesh, triangle, dx, dy, dz)
  local ax, ay, az, bx, by, bz, cx, cy, cz = mesh:triangle(triangle)
  local ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
  return (uy * vz - uz * vy) * dx + (uz * vx - ux * vz) * dy + (ux * vy - uy * vx) * dz > 0
end

---Like `mesh:raycast`, but it meets only the front of a triangle, or with `wants_back` the back.
---@param wants_back boolean
---@return function
local function one_sided(wants_back)
  return function(mesh, x, y, z, dx, dy, dz)
    for _ = 1, MAX_LAYERS do
      local distance, hx, hy, hz, nx, ny, nz, triangle = mesh:raycast(x, y, z, dx, dy, dz)
      if not distance or shows_back(mesh, triangle, dx, dy, dz) == wants_back then
        return distance, hx, hy, hz, nx, ny, nz, triangle
      end
      x, y, z = hx + dx * STEP, hy + dy * STEP, hz + dz * STEP
    end
  end
end

cutaway.look = one_sided(false)

---From a point toward the sun, it meets the triangles that face the sun.
cutaway.shadow = one_sided(true)

---Whether the camera sees mostly backs, with fronts behind them.
---@param mesh thud.Mesh
---@param camera thud.cli.Camera
---@return boolean
function cutaway.suits(mesh, camera)
  local seen, revealed = 0, 0
  for row = 0.5, PROBES do
    for column = 0.5, PROBES do
      local x, y, z, dx, dy, dz = camera.frustum:ray(column, row, PROBES, PROBES)
      local triangle = select(8, mesh:raycast(x, y, z, dx, dy, dz))
      if triangle then
        seen = seen + 1
        if shows_back(mesh, triangle, dx, dy, dz) and cutaway.look(mesh, x, y, z, dx, dy, dz) then
          revealed = revealed + 1
        end
      end
    end
  end
  return revealed > seen * MOSTLY
end

return cutaway
