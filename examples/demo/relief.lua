-- Draws a level from above as shaded relief, with one down ray a pixel.
local relief = {}

local PIXELS, TINTS, SHADES = 420, 24, 28
local SUN = { x = -0.55, y = 0.63, z = -0.55 }
local RAMP = { { 112, 150, 116 }, { 170, 190, 134 }, { 222, 210, 160 }, { 250, 244, 230 } }

---@param height number from 0 at the lowest point to 1 at the highest
---@param light number from 0 to 1
---@return string
function relief.colour(height, light)
  local along = height * (#RAMP - 1)
  local stop = math.min(math.floor(along), #RAMP - 2)
  local low, high, channels = RAMP[stop + 1], RAMP[stop + 2], {}
  for i = 1, 3 do
    local tint = low[i] + (high[i] - low[i]) * (along - stop)
    channels[i] = math.floor(math.min(255, tint * (0.5 + 0.65 * light)))
  end
  return ("#%02x%02x%02x"):format(channels[1], channels[2], channels[3])
end

---A pixel's place in the palette, or nil over a void.
---@param level demo.Level
---@param x number
---@param z number
---@param pixel number its width in the world
---@return integer?
local function palette_index(level, x, z, pixel)
  local y, nx, ny, nz = level.ground:height_at(x, z)
  if not y then
    return nil
  end
  local light = math.max(0, nx * SUN.x + ny * SUN.y + nz * SUN.z)
  -- An upright wall has no width from above, so the pixel at its top is darkened.
  local drop = 0.5 + 3 * pixel
  for side = -pixel, pixel, 2 * pixel do
    local across, along = level.ground:height_at(x + side, z), level.ground:height_at(x, z + side)
    if not (across and along) or y - math.min(across, along) > drop then
      light = 0
    end
  end
  local height = (y - level.min.y) / math.max(level.max.y - level.min.y, 1e-9)
  return math.floor(height * (TINTS - 1) + 0.5) * SHADES + math.floor(light * (SHADES - 1) + 0.5)
end

---An SVG group, `size` along the level's longer side. Runs of one colour share a path.
---@param level demo.Level
---@param size number
---@return string
function relief.draw(level, size)
  local extent = level.max - level.min
  local pixel = math.max(extent.x, extent.z) / PIXELS
  local columns, runs = math.ceil(extent.x / pixel), {}
  for row = 0, math.ceil(extent.z / pixel) - 1 do
    local z, start, current = level.min.z + (row + 0.5) * pixel, 0, nil
    for column = 0, columns do
      local index = palette_index(level, level.min.x + (column + 0.5) * pixel, z, pixel)
      if index ~= current then
        if current then
          runs[current] = runs[current] or {}
          table.insert(runs[current], ("M%d %dh%d"):format(start, row, column - start))
        end
        start, current = column, index
      end
    end
  end

  local group = '<g transform="scale(%.5f) translate(0 0.5)" shape-rendering="crispEdges">'
  local parts = { group:format(size / PIXELS) }
  for index = 0, TINTS * SHADES - 1 do
    if runs[index] then
      local height, light = math.floor(index / SHADES) / (TINTS - 1), index % SHADES / (SHADES - 1)
      local path = '<path stroke="%s" d="%s"/>'
      parts[#parts + 1] = path:format(relief.colour(height, light), table.concat(runs[index]))
    end
  end
  return table.concat(parts, "\n") .. "</g>"
end

return relief
