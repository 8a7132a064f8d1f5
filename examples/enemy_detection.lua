-- 300 units cross a screen that is divided into 6 by 6 cells. Each stops when it finds an enemy.
-- A unit looks only in the cells that its range reaches, and only until one holds an enemy.
local thud = require "thud"

local WIDTH, HEIGHT, CELLS = 960, 600, 6
local UNITS, RANGE, SPEED = 300, 40, 2

-- On a screen x and y are the ground, so z is up.
local world = thud.world { up = "z", cell_size = { WIDTH / CELLS, HEIGHT / CELLS } }

local teams = {
  { name = "red", enemy = "blue", edge = 0, heading = 1 },
  { name = "blue", enemy = "red", edge = WIDTH, heading = -1 },
}
local units = {}
for _, team in ipairs(teams) do
  local sight = thud.detector { range = RANGE, targets = team.enemy, first = true }
  for i = 1, UNITS / 2 do
    local x, y = team.edge + team.heading * (10 + i * 97 % 300), i * HEIGHT / (UNITS / 2 + 1)
    local unit = { team = team, sight = sight, x = x, y = y }
    world:add(unit, thud.sphere(x, y, 0, 4), { layer = team.name })
    units[#units + 1] = unit
  end
end

---The slow way, to check thud's answer: look at every unit.
---@param unit table
---@return boolean
local function has_enemy_in_range(unit)
  for _, other in ipairs(units) do
    if other.team ~= unit.team and (other.x - unit.x) ^ 2 + (other.y - unit.y) ^ 2 <= RANGE ^ 2 then
      return true
    end
  end
  return false
end

local marching, frames, searches = UNITS, 0, 0
while marching > 0 do
  frames = frames + 1
  assert(frames <= WIDTH / SPEED, "some units crossed the screen and met nobody")
  for _, unit in ipairs(units) do
    if not unit.target then
      searches = searches + 1
      unit.target = world:detect(unit, unit.sight)
      assert((unit.target ~= nil) == has_enemy_in_range(unit), "thud and the slow way disagree")
      if unit.target then
        marching = marching - 1
      else
        unit.x = unit.x + unit.team.heading * SPEED
        world:set_position(unit, unit.x, unit.y, 0)
      end
    end
  end
end

print(("All %d units found an enemy in %d frames."):format(UNITS, frames))
print(("A search read %.2f of the 36 cells."):format(world:stats().cells_visited / searches))
print("Units in each cell:")
for row = 0, CELLS - 1 do
  for column = 0, CELLS - 1 do
    io.write(("%4d"):format(world:cell_count(column, row)))
  end
  io.write("\n")
end
