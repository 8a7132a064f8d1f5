---Spheres that wander in straight lines over a square, and turn back at its edges.
local new_random = require "spec.support.random"
local scenes = require "bench.workloads.scenes"

---@class bench.Crowd
---@field items any[] Those that move.
---@field positions number[] Flat, for all.
---@field moved number[] Flat, for those that move.
---@field motions number[] Flat.
---@field homes number[] Flat: the centre of the square that each keeps to.
---@field half_side number
local Crowd = { RADIUS = 0.5, AREA_EACH = 16, SPEED = 1 / 12 }
Crowd.__index = Crowd

---@class bench.CrowdOptions
---@field count integer
---@field moving integer? How many move; all by default.
---@field area_each number?
---@field speed number?
---@field squads integer? Splits the crowd into squares that lie scattered over `spread`.
---@field spread number?

---The same options give the same crowd, so each side has a copy and sees the same frames.
---@param options bench.CrowdOptions
---@return bench.Crowd
function Crowd.new(options)
  local random, count, squads = new_random(3), options.count, options.squads or 1
  local half_side = math.sqrt(count / squads * (options.area_each or Crowd.AREA_EACH)) / 2
  local speed = options.speed or Crowd.SPEED
  local crowd = { items = {}, positions = {}, motions = {}, homes = {}, half_side = half_side }
  crowd.moved = options.moving and {} or crowd.positions
  for i = 1, count do
    local squad_random, margin = new_random(i % squads + 10), half_side + 8
    local home_x = margin + squad_random:number(0, options.spread or 0)
    local home_z = margin + squad_random:number(0, options.spread or 0)
    local x, _, z = random:point(half_side)
    local angle = random:number(0, 2 * math.pi)
    scenes.append(crowd.homes, home_x, 0, home_z)
    scenes.append(crowd.positions, home_x + x, 0, home_z + z)
    if i <= (options.moving or count) then
      crowd.items[i] = i
      scenes.append(crowd.motions, speed * math.cos(angle), 0, speed * math.sin(angle))
    end
  end
  for j = 1, #crowd.motions do
    crowd.moved[j] = crowd.positions[j]
  end
  return setmetatable(crowd, Crowd)
end

---Turns back a motion that leads farther out of the square.
---@param j integer An index into the flat arrays.
---@return boolean has_turned
function Crowd:turn_at_edge(j)
  local offset, motion = self.moved[j] - self.homes[j], self.motions[j]
  local is_leaving = math.abs(offset) > self.half_side and offset * motion > 0
  if is_leaving then
    self.motions[j] = -motion
  end
  return is_leaving
end

function Crowd:advance()
  local moved, motions = self.moved, self.motions
  for j = 3, #motions, 3 do
    self:turn_at_edge(j - 2)
    self:turn_at_edge(j)
    moved[j - 2], moved[j] = moved[j - 2] + motions[j - 2], moved[j] + motions[j]
  end
end

---@param visit fun(index: integer, x: number, y: number, z: number)
function Crowd:each(visit)
  local positions = self.positions
  for i = 1, math.floor(#positions / 3) do
    visit(i, positions[3 * i - 2], positions[3 * i - 1], positions[3 * i])
  end
end

return Crowd
