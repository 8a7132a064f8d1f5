-- A model walks over bumpy ground until it meets a wall: first by hand with two rays a frame, then
-- with world:follow, which does the same in one call.
local thud = require "thud"

local RADIUS = 0.4
local STEP_HEIGHT, SNAP = 0.3, 0.3 -- how far the ground may rise or drop in one frame
local STRIDE, FALL = 0.07, 0.01 -- a frame's motion: along +X, and down
local START_X, Z, WALL_X, FRAMES = 2, 4.3, 26, 400

---A ground model of 32 by 8 squares. A game would call thud.load "ground.obj".
---@return thud.Mesh
local function bumpy_ground()
  local vertices, indices = {}, {}
  for z = 0, 8 do
    for x = 0, 32 do
      vertices[#vertices + 1] = { x, math.sin(x * 0.4) + 0.3 * math.cos(x * 0.9 + z), z }
      if x > 0 and z > 0 then
        local last = #vertices
        for _, index in ipairs { last, last - 33, last - 1, last - 1, last - 33, last - 34 } do
          indices[#indices + 1] = index
        end
      end
    end
  end
  return thud.mesh(vertices, indices)
end

local ground = bumpy_ground()
local wall = thud.aabb(WALL_X, -5, 0, WALL_X + 1, 5, 8)
local start_y = assert(ground:height_at(START_X, Z))

---@param x number
---@param y number
---@return number x, number y, boolean blocked
local function step_by_hand(x, y)
  -- Both rays start above the feet. From the feet themselves, they would start under any rise.
  local blocked = wall:raycast(x, y + STEP_HEIGHT, Z, 1, 0, 0, STRIDE + RADIUS) ~= nil
  if not blocked then
    x = x + STRIDE
  end
  local _, _, ground_y = ground:raycast(x, y + STEP_HEIGHT, Z, 0, -1, 0, STEP_HEIGHT + FALL + SNAP)
  return x, ground_y or y - FALL, blocked
end

local world = thud.world()
world:add("ground", ground)
world:add("wall", wall)
world:add("model", thud.capsule(0, RADIUS, 0, 0, 1.4, 0, RADIUS), {
  origin = { 0, 0, 0 }, -- its position means its feet
  position = { START_X, start_y, Z },
  step_height = STEP_HEIGHT,
  snap = SNAP,
})

print("frame   by hand: x      y   follow: x      y")
local hand_x, hand_y, blocked = START_X, start_y, false
for frame = 1, FRAMES do
  hand_x, hand_y, blocked = step_by_hand(hand_x, hand_y)
  local x, y, _, grounded, hit = world:follow("model", STRIDE, -FALL, 0)

  assert(grounded and math.abs(y - ground:height_at(x, Z)) < 1e-4, "the model left the ground")
  assert(math.abs(x - hand_x) <= STRIDE, "the two ways disagree")
  if frame % 50 == 0 then
    local note = hit and "  stopped by the " .. hit or ""
    print(("%5d %12.2f %6.2f %11.2f %6.2f%s"):format(frame, hand_x, hand_y, x, y, note))
  end
end
assert(blocked and world:wall("model") == "wall", "the wall did not stop the model")
