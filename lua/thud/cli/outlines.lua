---The fitted bounds that `thud view` can draw.
local report = require "thud.cli.report"
local thud = require "thud"

local outlines = {}

local CIRCLE_SEGMENTS = 120

local KINDS = {
  { name = "sphere", colour_name = "blue", colour = { 0.02, 0.16, 0.75 } },
  { name = "aabb", colour_name = "green", colour = { 0.01, 0.36, 0.06 } },
  { name = "obb", colour_name = "red", colour = { 0.75, 0.02, 0.05 } },
}

---@type thud.cli.Reader
function outlines.read_choice(text)
  local chosen, expected = {}, "all, or some of sphere,aabb,obb"
  for name in (text == "all" and "sphere,aabb,obb," or text .. ","):gmatch "([^,]*)," do
    if name ~= "sphere" and name ~= "aabb" and name ~= "obb" then
      return nil, expected
    end
    chosen[name] = true
  end
  return chosen, expected
end

---@class thud.cli.Volume
---@field shape any A sphere, aabb or obb.
---@field colour number[]
---@field name string
---@field colour_name string

---@param shape thud.Shape
---@param chosen table<string, boolean>
---@return thud.cli.Volume[]
function outlines.fit(shape, chosen)
  local volumes = {}
  for _, kind in ipairs(KINDS) do
    if chosen[kind.name] then
      volumes[#volumes + 1] = {
        shape = shape["bounding_" .. kind.name](shape),
        colour = kind.colour,
        name = kind.name,
        colour_name = kind.colour_name,
      }
    end
  end
  return volumes
end

---@param volumes thud.cli.Volume[]
---@return string legend A line for each, with its colour, centre and size.
function outlines.describe(volumes)
  local lines = {}
  for i, volume in ipairs(volumes) do
    local shape = volume.shape
    local size = volume.name == "sphere" and ("radius %.7g"):format(shape.radius)
      or "half extents " .. report.point(shape.half_extents)
    local center = report.point(shape.center)
    lines[i] = report.line(volume.name, "%s: centre %s, %s", volume.colour_name, center, size)
  end
  return table.concat(lines)
end

---@param lines number[]
---@param center thud.Vec3
---@param normal thud.Vec3
---@param radius number
local function add_circle(lines, center, normal, radius)
  local turn = thud.quat.from_to(thud.vec3.up, normal)
  for i = 1, 2 * CIRCLE_SEGMENTS do
    local angle = math.floor(i / 2) * 2 * math.pi / CIRCLE_SEGMENTS
    local point = center + turn * thud.vec3(math.cos(angle), 0, math.sin(angle)) * radius
    lines[#lines + 1], lines[#lines + 2], lines[#lines + 3] = point:unpack()
  end
end

---A box's edges, or a sphere's equator and its rim as seen from `eye`.
---@param shape any
---@param eye thud.Vec3
---@return number[] lines Flat line ends.
function outlines.lines(shape, eye)
  if thud.type(shape) ~= "sphere" then
    return (shape:lines())
  end
  local lines, toward = {}, eye - shape.center
  local ratio = shape.radius ^ 2 / toward:length_squared()
  add_circle(lines, shape.center, thud.vec3.up, shape.radius)
  add_circle(lines, shape.center + toward * ratio, toward, shape.radius * math.sqrt(1 - ratio))
  return lines
end

return outlines
