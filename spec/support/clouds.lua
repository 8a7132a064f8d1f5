-- Seeded arrays of vec3s, for hulls and fitting.
local thud = require "thud"

local vec3 = thud.vec3
local clouds = {}

function clouds.of(count, point_at)
  local points = {}
  for i = 1, count do
    points[i] = vec3(point_at(i))
  end
  return points
end

function clouds.from_flat(numbers)
  return clouds.of(#numbers / 3, function(i)
    return numbers[3 * i - 2], numbers[3 * i - 1], numbers[3 * i]
  end)
end

function clouds.moved(points, rotation, offset)
  return clouds.of(#points, function(i)
    return rotation * points[i] + offset
  end)
end

-- The sets that break hull and fitting code, by name; each is about two units wide.
function clouds.awkward(random, count)
  local function signed()
    return random:number(-1, 1)
  end
  local function ring(i, y)
    return math.cos(2 * math.pi * i / count), y, math.sin(2 * math.pi * i / count)
  end
  local sets = {}
  local function add(name, point_at)
    sets[#sets + 1] = { name = name, points = clouds.of(count, point_at) }
  end
  add("one point", function()
    return 0.1, 0.2, 0.3
  end)
  add("line", function()
    return signed(), 0, 0
  end)
  add("needle", function()
    return signed(), signed() * 1e-9, signed() * 1e-9
  end)
  add("square", function()
    return signed(), 0, signed()
  end)
  add("wafer", function()
    return signed(), signed() * 1e-8, signed()
  end)
  add("circle", function(i)
    return ring(i, 0)
  end)
  add("cone", function(i)
    return i == 1 and vec3.up or vec3(ring(i, 0))
  end)
  add("cylinder", function(i)
    return ring(i - i % 2, i % 2)
  end)
  add("lattice", function()
    return random:integer(-1, 1), random:integer(-1, 1), random:integer(-1, 1)
  end)
  add("cube", function()
    return random:point(1)
  end)
  add("sphere", function()
    return random:direction()
  end)
  return sets
end

-- Calls `visit(points, name)` for each of them: as it is, turned, and turned far from the origin.
function clouds.each_awkward(random, count, visit)
  for _, set in ipairs(clouds.awkward(random, count)) do
    visit(set.points, set.name)
    visit(clouds.moved(set.points, thud.quat(random:rotation()), 0), "turned " .. set.name)
    local far = vec3(random:point(1e6))
    visit(clouds.moved(set.points, thud.quat(random:rotation()), far), "distant " .. set.name)
  end
end

function clouds.check_inside(shape, points, what)
  for _, point in ipairs(points) do
    if not shape:contains(point) then
      error(("%s: the %s leaves out %s"):format(what, thud.type(shape), tostring(point)), 2)
    end
  end
end

return clouds
