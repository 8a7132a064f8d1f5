---The colour that a ray sees: a sun with shadows, a sky with ambient occlusion, and a floor that
---shows only the shadow. The shape is about one unit across.
local cutaway = require "thud.cli.cutaway"
local thud = require "thud"

local sqrt, max = math.sqrt, math.max

local BACKGROUND = { 0.86, 0.88, 0.91 }
local PALETTE = {
  { 0.76, 0.45, 0.22 },
  { 0.30, 0.48, 0.72 },
  { 0.36, 0.55, 0.26 },
  { 0.78, 0.42, 0.38 },
  { 0.62, 0.52, 0.74 },
  { 0.80, 0.72, 0.40 },
  { 0.40, 0.68, 0.66 },
  { 0.62, 0.62, 0.62 },
}
local SUN, SKY, HEADLIGHT, FLOOR_SHADOW = 0.7, 0.42, 0.1, 0.72
local LIFT = 1e-4 -- off the surface, for the rays that leave it
local OCCLUSION_REACH, OCCLUSION_RAYS, DIRECTIONS = 0.08, 2, 8

---Points spread evenly over the unit sphere, along a Fibonacci spiral.
---@return number[][]
local function spread_directions()
  local directions = {}
  for i = 1, DIRECTIONS do
    local y, angle = 1 - (2 * i - 1) / DIRECTIONS, i * math.pi * (3 - sqrt(5))
    local radius = sqrt(1 - y * y) * 0.99
    directions[i] = { radius * math.cos(angle), y * 0.99, radius * math.sin(angle) }
  end
  return directions
end

---Each material takes the next colour, or each object where there are no materials.
---@param shape thud.Shape
---@return fun(triangle: any): number[]
local function colouring(shape)
  if thud.type(shape) ~= "mesh" then
    return function()
      return PALETTE[3]
    end
  end
  ---@cast shape thud.Mesh
  local by_name, count = {}, 0
  return function(triangle)
    local material, object = shape:part(triangle)
    local name = material or object or ""
    if not by_name[name] then
      by_name[name], count = PALETTE[count % #PALETTE + 1], count + 1
    end
    return by_name[name]
  end
end

---@alias thud.cli.Shader fun(px: number, py: number, sample: integer): number, number, number

---@param shape thud.Shape
---@param camera thud.cli.Camera
---@param is_cut_away boolean
---@return thud.cli.Shader
return function(shape, camera, is_cut_away)
  local sun = camera.back * 0.5 - camera.right * 0.7 + thud.vec3(0, 0.55, 0)
  local sx, sy, sz = sun:normalize():unpack()
  local floor = shape:bounding_aabb().min.y - LIFT
  local directions, colour_of = spread_directions(), colouring(shape)
  local frustum, width, height, raycast = camera.frustum, camera.width, camera.height, shape.raycast
  local look = is_cut_away and cutaway.look or raycast
  local shadow = is_cut_away and cutaway.shadow or raycast

  return function(px, py, sample)
    local ox, oy, oz, dx, dy, dz = frustum:ray(px, py, width, height)
    local distance, x, y, z, nx, ny, nz, triangle = look(shape, ox, oy, oz, dx, dy, dz)
    if not distance then
      local reach = dy < -1e-3 and (floor - oy) / dy or 0
      local is_shaded = reach > 0
        and shadow(shape, ox + dx * reach, floor, oz + dz * reach, sx, sy, sz)
      local light = is_shaded and FLOOR_SHADOW or 1
      return BACKGROUND[1] * light, BACKGROUND[2] * light, BACKGROUND[3] * light
    end
    x, y, z = x + nx * LIFT, y + ny * LIFT, z + nz * LIFT
    local sunlight = max(0, nx * sx + ny * sy + nz * sz) * SUN
    if sunlight > 0 and shadow(shape, x, y, z, sx, sy, sz) then
      sunlight = sunlight * 0.25
    end
    -- The normal plus a point on the unit sphere is a direction weighted by its cosine.
    local open = 0
    for i = 1, OCCLUSION_RAYS do
      local d = directions[(sample * OCCLUSION_RAYS + i) % DIRECTIONS + 1]
      local near = raycast(shape, x, y, z, nx + d[1], ny + d[2], nz + d[3], OCCLUSION_REACH)
      open = open + (near and near / OCCLUSION_REACH or 1) / OCCLUSION_RAYS
    end
    local skylight = SKY * (0.65 + 0.35 * ny) * (0.15 + 0.85 * open)
    local light = skylight - HEADLIGHT * (nx * dx + ny * dy + nz * dz)
    local colour = colour_of(triangle)
    return colour[1] * (light + sunlight),
      colour[2] * (light + sunlight * 0.96),
      colour[3] * (light * 1.15 + sunlight * 0.85)
  end
end
