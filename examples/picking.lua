-- Finds the model under a pixel, as a mouse click would, and culls what the camera cannot see.
local thud = require "thud"

local WIDTH, HEIGHT = 800, 600

local pyramid = thud.mesh(
  { -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 2, 0 },
  { 1, 5, 2, 2, 5, 3, 3, 5, 4, 4, 5, 1 }
)

local world = thud.world()
world:add("floor", thud.aabb(-8, -1, -8, 8, 0, 8))
world:add("pyramid", pyramid, { position = { -3, 0, 0 }, scale = 1.5 })
world:add("crate", thud.obb(3, 1, 1, 1, 1, 1, { 0, math.rad(30), 0 }))
world:add("moon", thud.sphere(0, 30, 40, 2))

-- With an engine's camera, use thud.frustum.from_matrix(projection, { view = view }).
local camera = thud.frustum {
  position = { 0, 4, 10 },
  target = { 0, 1, 0 },
  fov = math.rad(60),
  aspect = WIDTH / HEIGHT,
}

print("in view: " .. table.concat(world:overlap(camera), ", "))

---@param px number
---@param py number
local function click(px, py)
  local item, distance, x, y, z, _, _, _, triangle =
    world:raycast(camera:ray(px, py, WIDTH, HEIGHT))
  local found = item and ("%s at (%.2f, %.2f, %.2f), %.2f away"):format(item, x, y, z, distance)
  print(
    ("pixel %3.0f, %3.0f: %s%s"):format(
      px,
      py,
      found or "sky",
      triangle and ", triangle " .. triangle or ""
    )
  )
end

click(250, 280)
click(400, 450)
click(400, 20)

-- `project` goes the other way: from a point to its pixel, to place a label by.
local px, py = camera:project(thud.vec3(world:position "crate"), WIDTH, HEIGHT)
if px then
  click(px, py)
end
