-- Seeded shapes of every kind, each with a plain description that a brute-force reference reads.
-- A body is { kind, shape, pieces }, or for a plane { kind, shape, point, normal }. A piece is
-- { points, edges, radius }: the hull of the points, grown by the radius.
local terrain = require "spec.support.terrain"
local thud = require "thud"

local unpack = table.unpack or unpack
local vec3, quat = thud.vec3, thud.quat

local bodies = {}

bodies.convex_kinds = { "sphere", "aabb", "obb", "capsule", "hull" }
bodies.kinds = { "sphere", "aabb", "obb", "capsule", "hull", "plane", "mesh", "heightfield" }

local BOX_EDGES = {}
for corner = 0, 7 do
  for _, bit in ipairs { 1, 2, 4 } do
    if math.floor(corner / bit) % 2 == 0 then
      BOX_EDGES[#BOX_EDGES + 1] = { corner + 1, corner + bit + 1 }
    end
  end
end

local function every_edge(count)
  local edges = {}
  for i = 1, count do
    for j = i + 1, count do
      edges[#edges + 1] = { i, j }
    end
  end
  return edges
end

local function piece(points, radius, edges)
  return { points = points, radius = radius or 0, edges = edges or every_edge(#points) }
end

local function box_piece(half)
  local points = {}
  for corner = 0, 7 do
    local x, y, z = corner % 2, math.floor(corner / 2) % 2, math.floor(corner / 4)
    points[corner + 1] = half * vec3(2 * x - 1, 2 * y - 1, 2 * z - 1)
  end
  return piece(points, 0, BOX_EDGES)
end

local function triangle_pieces(mesh)
  local pieces = {}
  for i, t in ipairs(terrain.triangles(mesh)) do
    pieces[i] = piece { vec3(t[1], t[2], t[3]), vec3(t[4], t[5], t[6]), vec3(t[7], t[8], t[9]) }
  end
  return pieces
end

-- Draws numbers freely, or on a lattice, where faces and edges are parallel, shapes touch exactly
-- and sizes are often zero.
local Dice = {}
Dice.__index = Dice

function bodies.dice(random, on_lattice)
  return setmetatable({ random = random, on_lattice = on_lattice }, Dice)
end

function Dice:number(low, high)
  if self.on_lattice then
    return self.random:integer(math.ceil(2 * low), math.floor(2 * high)) / 2
  end
  return self.random:number(low, high)
end

function Dice:vector(low, high)
  return vec3(self:number(low, high), self:number(low, high), self:number(low, high))
end

function Dice:points(count, reach)
  local points = {}
  for i = 1, count do
    points[i] = self:vector(-reach, reach)
  end
  return points
end

function Dice:rotation()
  if not self.on_lattice then
    return quat(self.random:rotation())
  end
  local axis = self.random:pick { vec3.right, vec3.up, vec3.back }
  return quat.from_axis_angle(axis, self.random:pick { 0, 0, 1, 2, 2, 4 } * math.pi / 4)
end

function Dice:scale()
  return self:vector(0.5, 1.5) * vec3(self.random:pick { 1, -1 }, 1, 1)
end

-- Each gives the shape about the origin, its pieces and its scale.
local makers = {}

function makers.sphere(dice)
  local radius = dice:number(0, 1.5)
  return thud.sphere(0, 0, 0, radius), { piece({ vec3() }, radius) }
end

function makers.obb(dice)
  local half = dice:vector(0, 1.5)
  return thud.obb(0, 0, 0, half), { box_piece(half) }
end

function makers.aabb(dice)
  local half = dice:vector(0, 1.5)
  return thud.aabb(-half, half), { box_piece(half) }
end

function makers.capsule(dice)
  local half, radius = dice:vector(-1, 1), dice:number(0, 1)
  return thud.capsule(-half, half, radius), { piece({ -half, half }, radius) }
end

function makers.hull(dice)
  local points = dice:points(dice.random:integer(1, 6), 1.5)
  return thud.hull(points), { piece(points) }, dice:scale()
end

function makers.plane()
  return thud.plane(0, 0, 0, 0, 1, 0), {}
end

function makers.mesh(dice)
  local mesh = thud.mesh(dice:points(3 * dice.random:integer(1, 4), 1.5))
  return mesh, triangle_pieces(mesh), dice:scale()
end

function makers.heightfield(dice)
  local heights = {}
  for i = 1, 6 do
    heights[i] = math.floor(dice:number(0, 1) * 1024) / 1024
  end
  local vertices, indices = terrain.grid(3, 2, 1, function(x, z)
    return heights[z * 3 + x + 1]
  end)
  local field = thud.heightfield { heights = heights, columns = 3, rows = 2 }
  return field, triangle_pieces(thud.mesh(vertices, indices)), dice:scale()
end

-- `turn` and `shift`, if given, nudge the pose that the dice choose.
function bodies.make(dice, kind, turn, shift)
  local shape, pieces, scale = makers[kind](dice)
  local position = dice:vector(-1.5, 1.5) + (shift or vec3.zero)
  local rotation = kind == "aabb" and quat(0, 0, 0, 1) or dice:rotation()
  rotation = turn and turn * rotation or rotation
  shape:set_position(position):set_scale(scale or 1)
  if kind ~= "aabb" then
    shape:set_rotation(rotation)
  end
  for _, each in ipairs(pieces) do
    local points = {}
    for i, point in ipairs(each.points) do
      points[i] = { (position + rotation * (point * (scale or 1))):unpack() }
    end
    each.points = points
  end
  return {
    kind = kind,
    shape = shape,
    pieces = pieces,
    point = position,
    normal = rotation * vec3.up,
  }
end

function bodies.is_convex(body)
  return body.kind ~= "plane" and not bodies.is_surface(body)
end

function bodies.is_surface(body)
  return body.kind == "mesh" or body.kind == "heightfield"
end

-- A convex body with no thickness in some direction, which a touch in passing may stop.
function bodies.is_flat(body)
  return bodies.gap(body, body) > -1e-9
end

function bodies.moved(shape, offset)
  return shape:clone():set_position(vec3(shape:position()) + offset)
end

-- The shape scaled about the origin, turned about it and then shifted.
function bodies.carried(shape, size, rotation, shift)
  local copy = shape:clone()
  if thud.type(shape) == "aabb" then
    copy = thud.obb(shape.center, shape.half_extents)
  end
  copy:set_position(shift + rotation * (vec3(shape:position()) * size))
  return copy:set_rotation(rotation * quat(copy:rotation())):set_scale(vec3(copy:scale()) * size)
end

local function extent(points, x, y, z)
  local low, high = math.huge, -math.huge
  for i = 1, #points do
    local p = points[i]
    local along = p[1] * x + p[2] * y + p[3] * z
    low, high = along < low and along or low, along > high and along or high
  end
  return low, high
end

local function difference(p, q)
  return p[1] - q[1], p[2] - q[2], p[3] - q[3]
end

local function cross(x, y, z, u, v, w)
  return y * w - z * v, z * u - x * w, x * v - y * u
end

-- The signed gap between two pieces is the widest gap along any direction, and the best direction
-- joins two corners, or a corner to an edge, or is square to two edges. This tries them all.
local function piece_gap(a, b)
  local widest = -math.huge
  local function try(x, y, z)
    local length = math.sqrt(x * x + y * y + z * z)
    if length > 0 then
      local a_low, a_high = extent(a.points, x, y, z)
      local b_low, b_high = extent(b.points, x, y, z)
      widest = math.max(widest, math.max(a_low - b_high, b_low - a_high) / length)
    end
  end
  local lines = { { 1, 0, 0 }, { 0, 1, 0 } }
  for _, pair in ipairs { { a, b }, { b, a } } do
    local points = pair[1].points
    for _, edge in ipairs(pair[1].edges) do
      local x, y, z = difference(points[edge[1]], points[edge[2]])
      lines[#lines + 1] = { x, y, z }
      for _, point in ipairs(pair[2].points) do
        try(cross(x, y, z, cross(x, y, z, difference(point, points[edge[1]]))))
      end
    end
  end
  for i, line in ipairs(lines) do
    for j = 1, i - 1 do
      try(cross(line[1], line[2], line[3], unpack(lines[j])))
    end
  end
  for _, p in ipairs(a.points) do
    for _, q in ipairs(b.points) do
      try(difference(p, q))
    end
  end
  return widest - a.radius - b.radius
end

local function plane_gap(plane, other)
  if other.kind == "plane" then
    local is_opposite = (plane.normal + other.normal):length() < 1e-12
    return is_opposite and plane.normal:dot(other.point - plane.point) or -math.huge
  end
  local least = math.huge
  for _, each in ipairs(other.pieces) do
    least = math.min(least, extent(each.points, plane.normal:unpack()) - each.radius)
  end
  return least - plane.normal:dot(plane.point)
end

-- The distance, or minus the depth of the deepest pair of pieces.
function bodies.gap(a, b)
  if a.kind == "plane" or b.kind == "plane" then
    return a.kind == "plane" and plane_gap(a, b) or plane_gap(b, a)
  end
  local least = math.huge
  for _, first in ipairs(a.pieces) do
    for _, second in ipairs(b.pieces) do
      least = math.min(least, piece_gap(first, second))
    end
  end
  return least
end

function bodies.point(at)
  return { kind = "sphere", pieces = { piece { { at:unpack() } } } }
end

return bodies
