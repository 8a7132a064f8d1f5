-- Draws over the scene: what the mouse points at, the grid and bounds, and the help line.
local camera = require "camera"
local game = require "game"
local thud = require "thud"
local valley = require "valley"

local graphics, world = love.graphics, game.world

local HELP = "WASD walk     Space jump     Q E or right drag look     Tab grid and bounds"

local overlay = { shows_grid = false }

---@param text string
---@param x number
---@param y number
local function draw_label(text, x, y)
  graphics.setColor(0.08, 0.1, 0.15, 0.7)
  graphics.rectangle("fill", x, y, graphics.getFont():getWidth(text) + 16, 24, 5)
  graphics.setColor(1, 1, 1)
  graphics.print(text, math.floor(x + 8), math.floor(y + 5))
end

---The nine cells round the player, at the height of their feet, and the bounds of what is in them.
local function draw_grid()
  local cells, size = world:cells(game.player), valley.CELL_SIZE
  local _, y = world:position(game.player)
  graphics.setColor(1, 1, 1, 0.5)
  for i = 1, #cells, 3 do
    local x, z = cells[i] * size, cells[i + 1] * size
    thud.love.draw_lines(thud.aabb(x, y, z, x + size, y, z + size), camera.frustum)
  end
  graphics.setColor(0.1, 0.9, 1, 0.9)
  thud.love.draw_lines(world:shape(game.player):bounding_sphere(), camera.frustum)
  for _, item in ipairs(world:neighbors(game.player, 1, "~ground")) do
    thud.love.draw_lines(world:shape(item):bounding_obb(), camera.frustum)
  end
end

---@param px number
---@param py number
local function draw_picked(px, py)
  local ray = thud.ray(camera.frustum:ray(px, py, graphics.getDimensions()))
  local item, distance, x, y, z = world:raycast(ray, { sensors = true })
  if item then
    graphics.setColor(1, 1, 1)
    local shape = item.name == "ground" and thud.sphere(x, y, z, 0.15) or world:shape(item)
    thud.love.draw_lines(shape, camera.frustum)
    draw_label(("%s, %.1f m"):format(item.name, distance), px + 14, py + 14)
  end
end

---@param px number where the mouse is
---@param py number
function overlay.draw(px, py)
  if overlay.shows_grid then
    draw_grid()
  end
  draw_picked(px, py)
  draw_label(
    game.gems_left > 0 and game.gems_left .. " gems to find" or "You found every gem",
    10,
    10
  )
  draw_label(HELP, 10, graphics.getHeight() - 34)
end

return overlay
