---Cuts lines to what a camera sees. The far plane cuts nothing.
local thud = require "thud"

local vec3 = thud.vec3
local clipping = {}

-- Three corners of a frustum's near plane, and of each side.
local FACES = { { 1, 2, 3 }, { 1, 5, 6 }, { 2, 6, 8 }, { 4, 8, 7 }, { 3, 7, 5 } }

-- Lines are cut this far inside, so that rounding leaves no end behind the camera.
local MARGIN = 1e-6

---@param frustum thud.Frustum
---@return number[][] planes for each, an inward normal and an offset
function clipping.planes(frustum)
  local numbers, planes = frustum:corners(), {}
  ---@type thud.Vec3[]
  local corners = {}
  for i = 1, 8 do
    corners[i] = vec3(numbers[3 * i - 2], numbers[3 * i - 1], numbers[3 * i])
  end
  local inside = (corners[1] + corners[4] + corners[5] + corners[8]) / 4
  for _, face in ipairs(FACES) do
    local a, b, c = corners[face[1]], corners[face[2]], corners[face[3]]
    local normal = (b - a):normalize():cross((c - b):normalize()):normalize()
    if normal:dot(inside - a) < 0 then
      normal:set(-normal)
    end
    -- A near plane at the eye has no area; the sides meet there instead.
    if normal ~= vec3.zero then
      planes[#planes + 1] = { normal.x, normal.y, normal.z, normal:dot(a) + MARGIN }
    end
  end
  return planes
end

---The part of a line that is inside the planes, as two fractions; none if the first is greater.
---@param planes number[][]
---@param ends number[]
---@param at integer where the line starts in `ends`
---@return number, number
local function visible_part(planes, ends, at)
  local from, to = 0, 1
  for _, plane in ipairs(planes) do
    local nx, ny, nz, offset = plane[1], plane[2], plane[3], plane[4]
    local a = nx * ends[at] + ny * ends[at + 1] + nz * ends[at + 2] - offset
    local b = nx * ends[at + 3] + ny * ends[at + 4] + nz * ends[at + 5] - offset
    if a < 0 and b < 0 then
      return 1, 0
    elseif a < 0 then
      from = math.max(from, a / (a - b))
    elseif b < 0 then
      to = math.min(to, a / (a - b))
    end
  end
  return from, to
end

---@param ends number[]
---@param at integer
---@param fraction number
---@return number, number, number
local function point_along(ends, at, fraction)
  local x, y, z = ends[at], ends[at + 1], ends[at + 2]
  return x + (ends[at + 3] - x) * fraction,
    y + (ends[at + 4] - y) * fraction,
    z + (ends[at + 5] - z) * fraction
end

---The two ends of the part of a line that is inside the planes, or nothing.
---@param planes number[][]
---@param ends number[]
---@param at integer where the line starts in `ends`
---@return number ...
function clipping.cut(planes, ends, at)
  local from, to = visible_part(planes, ends, at)
  if from < to then
    local x, y, z = point_along(ends, at, from)
    return x, y, z, point_along(ends, at, to)
  end
end

return clipping
