---The baseline: the spatial hash that one would write in plain Lua, for equal spheres.
---It has the calls of a thud world, makes no garbage once warm, and takes items 1, 2, 3 and so on.
---@class bench.SpatialHash
---@field diameter number
---@field cell_size number
---@field cells table<number, integer[]>
---@field keys number[]
---@field x number[]
---@field y number[]
---@field z number[]
local SpatialHash = {}
SpatialHash.__index = SpatialHash

local floor = math.floor

-- Odd and large, so that the keys of a grid spread over a table's buckets.
local ROW = 1000003

---@param radius number
---@param cell_size number
---@return bench.SpatialHash
function SpatialHash.new(radius, cell_size)
  local hash = { diameter = 2 * radius, cell_size = cell_size, cells = {}, keys = {} }
  hash.x, hash.y, hash.z = {}, {}, {}
  return setmetatable(hash, SpatialHash)
end

---@param cell integer[]
---@param item integer
local function take_out(cell, item)
  for i = 1, #cell do
    if cell[i] == item then
      cell[i] = cell[#cell]
      cell[#cell] = nil
      return
    end
  end
end

---Adds the item if it is new.
---@param item integer
---@param x number
---@param y number
---@param z number
function SpatialHash:set_position(item, x, y, z)
  self.x[item], self.y[item], self.z[item] = x, y, z
  local key, old = floor(x / self.cell_size) + floor(z / self.cell_size) * ROW, self.keys[item]
  if key ~= old then
    if old then
      take_out(self.cells[old], item)
    end
    local cell = self.cells[key] or {}
    cell[#cell + 1] = item
    self.cells[key], self.keys[item] = cell, key
  end
end

---@param items integer[]
---@param positions number[]
function SpatialHash:set_positions(items, positions)
  for i = 1, #items do
    self:set_position(items[i], positions[3 * i - 2], positions[3 * i - 1], positions[3 * i])
  end
end

---@param out integer[]
---@return integer[] pairs
---@return integer count
function SpatialHash:pairs(_, _, out)
  local xs, ys, zs, cells = self.x, self.y, self.z, self.cells
  local reach, size, length = self.diameter, self.cell_size, 0
  for a = 1, #xs do
    local x, y, z = xs[a], ys[a], zs[a]
    for row = floor((z - reach) / size), floor((z + reach) / size) do
      for column = floor((x - reach) / size), floor((x + reach) / size) do
        local cell = cells[column + row * ROW]
        for i = 1, cell and #cell or 0 do
          local b = cell[i]
          if b > a then
            local dx, dy, dz = xs[b] - x, ys[b] - y, zs[b] - z
            if dx * dx + dy * dy + dz * dz <= reach * reach then
              out[length + 1], out[length + 2], length = a, b, length + 2
            end
          end
        end
      end
    end
  end
  for i = #out, length + 1, -1 do
    out[i] = nil
  end
  return out, floor(length / 2)
end

---@param x number
---@param y number
---@param z number
---@param radius number
---@return integer? item
---@return number? distance
function SpatialHash:nearest(x, y, z, radius)
  local xs, ys, zs, cells, size = self.x, self.y, self.z, self.cells, self.cell_size
  local best, least = nil, radius * radius
  for row = floor((z - radius) / size), floor((z + radius) / size) do
    for column = floor((x - radius) / size), floor((x + radius) / size) do
      local cell = cells[column + row * ROW]
      for i = 1, cell and #cell or 0 do
        local item = cell[i]
        local dx, dy, dz = xs[item] - x, ys[item] - y, zs[item] - z
        local squared = dx * dx + dy * dy + dz * dz
        if squared <= least then
          best, least = item, squared
        end
      end
    end
  end
  return best, best and math.sqrt(least)
end

return SpatialHash
