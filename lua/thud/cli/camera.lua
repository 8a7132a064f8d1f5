---A camera that frames a shape and its bounds as tightly as it can.
local outlines = require "thud.cli.outlines"
local thud = require "thud"

local FIELD_OF_VIEW = math.rad(28)
local FILLED = 0.9 -- of the picture's width or height

---@class thud.cli.Camera
---@field frustum thud.Frustum
---@field position thud.Vec3
---@field right thud.Vec3
---@field back thud.Vec3 From the shape toward the camera.
---@field width integer
---@field height integer

---@param shape thud.Shape
---@param lines number[]
---@param visit fun(x: number, y: number, z: number)
local function each_point(shape, lines, visit)
  for i = 1, #lines, 3 do
    visit(lines[i], lines[i + 1], lines[i + 2])
  end
  if thud.type(shape) ~= "mesh" then
    return
  end
  ---@cast shape thud.Mesh
  for i = 1, shape.triangle_count do
    local ax, ay, az, bx, by, bz, cx, cy, cz = shape:triangle(i)
    visit(ax, ay, az)
    visit(bx, by, bz)
    visit(cx, cy, cz)
  end
end

---Slides two opposite sides of the frustum in until they touch a point, and finds where they meet.
---@param shape thud.Shape
---@param lines number[]
---@param across thud.Vec3
---@param back thud.Vec3
---@param slope number
---@return number along_across
---@return number along_back
local function fit(shape, lines, across, back, slope)
  local ax, ay, az = across:unpack()
  local bx, by, bz = back:unpack()
  local high, low = -math.huge, -math.huge
  each_point(shape, lines, function(x, y, z)
    local offset, spread = x * ax + y * ay + z * az, (x * bx + y * by + z * bz) * slope
    high, low = math.max(high, spread + offset), math.max(low, spread - offset)
  end)
  return (high - low) / 2, (high + low) / (2 * slope)
end

---The line ends that must be in view, besides the corners of a mesh.
---@param shape thud.Shape
---@param volumes thud.cli.Volume[]
---@param eye thud.Vec3 About where the camera will be.
---@return number[]
local function gather_lines(shape, volumes, eye)
  local lines = thud.type(shape) == "mesh" and {} or shape:bounding_aabb():lines()
  for _, volume in ipairs(volumes) do
    for _, number in ipairs(outlines.lines(volume.shape, eye)) do
      lines[#lines + 1] = number
    end
  end
  return lines
end

---@param shape thud.Shape About one unit across, at the origin.
---@param volumes thud.cli.Volume[]
---@param view { yaw: number, pitch: number, width: integer, height: integer } Angles in radians.
---@return thud.cli.Camera
return function(shape, volumes, view)
  local level = math.cos(view.pitch)
  local back =
    thud.vec3(level * math.sin(view.yaw), math.sin(view.pitch), level * math.cos(view.yaw))
  local right = thud.vec3(math.cos(view.yaw), 0, -math.sin(view.yaw))
  local up, lines = back:cross(right), gather_lines(shape, volumes, back * 3)
  local aspect, slope = view.width / view.height, math.tan(FIELD_OF_VIEW / 2) * FILLED
  local x, wide = fit(shape, lines, right, back, slope * aspect)
  local y, tall = fit(shape, lines, up, back, slope)
  -- The margin keeps the camera clear of a shape that it sees end on.
  local position = right * x + up * y + back * (math.max(wide, tall) + 0.01)
  local frustum = thud.frustum {
    position = position,
    target = position - back,
    up = up,
    fov = FIELD_OF_VIEW,
    aspect = aspect,
    near = 0.001,
    far = math.huge,
  }
  return {
    frustum = frustum,
    position = position,
    right = right,
    back = back,
    width = view.width,
    height = view.height,
  }
end
