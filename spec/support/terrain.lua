-- Seeded surfaces, and a brute-force ray test to check them against.
local terrain = {}

function terrain.hills(x, z)
  return 3 * math.sin(0.21 * x) * math.cos(0.17 * z) + 0.6 * math.sin(0.9 * x + 1) * math.sin(z)
end

-- The vertices (as rows) and indices of the mesh that a heightfield of this function stands for.
function terrain.grid(columns, rows, spacing, height)
  local vertices, indices = {}, {}
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local x, z = column * spacing, row * spacing
      vertices[#vertices + 1] = { x, height(x, z), z }
      if column < columns - 1 and row < rows - 1 then
        local i = #vertices
        for _, index in ipairs { i, i + columns, i + 1, i + 1, i + columns, i + columns + 1 } do
          indices[#indices + 1] = index
        end
      end
    end
  end
  return vertices, indices
end

-- Separate triangles of mixed sizes, in the cube from -size to size.
function terrain.soup(random, count, size)
  local vertices = {}
  for _ = 1, count do
    local x, y, z = random:point(size)
    local reach = size * random:pick { 0.05, 0.2, 0.6 }
    for _ = 1, 3 do
      local dx, dy, dz = random:point(reach)
      vertices[#vertices + 1] = { x + dx, y + dy, z + dz }
    end
  end
  return vertices
end

-- Every triangle of a mesh as it now stands, as nine numbers.
function terrain.triangles(mesh)
  local triangles = {}
  for i = 1, mesh.triangle_count do
    triangles[i] = { mesh:triangle(i) }
  end
  return triangles
end

-- Möller and Trumbore's test on every triangle. Gives the distance and the triangle.
function terrain.raycast(triangles, ox, oy, oz, dx, dy, dz)
  local nearest, found = math.huge, nil
  for i, t in ipairs(triangles) do
    local ax, ay, az = t[4] - t[1], t[5] - t[2], t[6] - t[3]
    local bx, by, bz = t[7] - t[1], t[8] - t[2], t[9] - t[3]
    local px, py, pz = dy * bz - dz * by, dz * bx - dx * bz, dx * by - dy * bx
    local determinant = ax * px + ay * py + az * pz
    local sx, sy, sz = ox - t[1], oy - t[2], oz - t[3]
    local u = (sx * px + sy * py + sz * pz) / determinant
    if u >= 0 and u <= 1 then
      local qx, qy, qz = sy * az - sz * ay, sz * ax - sx * az, sx * ay - sy * ax
      local v = (dx * qx + dy * qy + dz * qz) / determinant
      local distance = (bx * qx + by * qy + bz * qz) / determinant
      if v >= 0 and u + v <= 1 and distance >= 0 and distance < nearest then
        nearest, found = distance, i
      end
    end
  end
  return found and nearest, found
end

return terrain
