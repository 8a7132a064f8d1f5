-- A world with one character, "hero". Specs describe it with Y up, and it is built with either axis
-- up, from solids, meshes or heightfields.
local terrain = require "spec.support.terrain"
local thud = require "thud"

local Stage = { SKIN = 0.01 }
Stage.__index = Stage

local function prism()
  local points = {}
  for i = 0, 7 do
    local x, z = 0.5 * math.cos(i * math.pi / 4), 0.5 * math.sin(i * math.pi / 4)
    points[#points + 1] = { x * 0.6, 0, z * 0.6 }
    points[#points + 1] = { x, 0.2, z }
    points[#points + 1] = { x, 2, z }
  end
  return thud.hull(points)
end

-- Each has its feet at the origin, and all but the thin one reach 0.5 along X.
Stage.bodies = {
  capsule = thud.capsule(0, 0.5, 0, 0, 1.5, 0, 0.5),
  ["thin capsule"] = thud.capsule(0, 0.15, 0, 0, 1.85, 0, 0.15),
  sphere = thud.sphere(0, 0.5, 0, 0.5),
  box = thud.aabb(-0.5, 0, -0.5, 0.5, 2, 0.5),
  hull = prism(),
}

-- The triangles of a box whose corners count with x running fastest.
-- stylua: ignore
local BOX_INDICES = {
  1, 3, 2, 2, 3, 4, 5, 6, 7, 6, 8, 7, 1, 2, 5, 2, 6, 5,
  3, 7, 4, 4, 7, 8, 1, 5, 3, 3, 5, 7, 2, 4, 6, 4, 8, 6,
}

function Stage.box_mesh(x0, y0, z0, x1, y1, z1)
  local corners = {}
  for i = 0, 7 do
    corners[i + 1] = { i % 2 < 1 and x0 or x1, i % 4 < 2 and y0 or y1, i < 4 and z0 or z1 }
  end
  return thud.mesh(corners, BOX_INDICES)
end

-- One mesh of the triangles of several: all of them, or those that `keeps` accepts.
function Stage.joined(meshes, keeps)
  local vertices = {}
  for _, mesh in ipairs(meshes) do
    for _, triangle in ipairs(terrain.triangles(mesh)) do
      for i = 1, (not keeps or keeps(triangle)) and 9 or 0 do
        vertices[#vertices + 1] = triangle[i]
      end
    end
  end
  return thud.mesh(vertices)
end

-- `variant` may set up, body and material.
function Stage.new(variant)
  variant = variant or {}
  local is_z_up = variant.up == "z"
  return setmetatable({
    world = thud.world { up = variant.up },
    is_z_up = is_z_up,
    upright = is_z_up and thud.quat.from_axis_angle(1, 0, 0, math.pi / 2) or thud.quat(0, 0, 0, 1),
    body = Stage.bodies[variant.body or "capsule"],
    material = variant.material or "solid",
  }, Stage)
end

function Stage.with_floor(variant)
  local stage = Stage.new(variant)
  stage:floor()
  return stage
end

-- Calls `define(variant, name)` for each material and body, with each axis up.
function Stage.each(materials, bodies, define)
  for _, material in ipairs(materials) do
    for _, body in ipairs(bodies) do
      for _, up in ipairs { "y", "z" } do
        local name = ("(%s on %s, %s up)"):format(body, material, up)
        define({ material = material, body = body, up = up }, name)
      end
    end
  end
end

function Stage:to_world(x, y, z)
  if self.is_z_up then
    return x, -z, y
  end
  return x, y, z
end

function Stage:from_world(x, y, z, ...)
  if self.is_z_up then
    return x, z, -y, ...
  end
  return x, y, z, ...
end

function Stage:add(item, shape, options)
  options = options or {}
  options.origin = { 0, 0, 0 }
  options.rotation = self.upright
  self.world:add(item, shape, options)
  return item
end

function Stage:place(item, x, y, z)
  self.world:set_position(item, self:to_world(x, y, z))
end

-- Turns an item about an axis, which is up by default.
function Stage:turn(item, angle, axis)
  self.world:set_rotation(
    item,
    self.upright * thud.quat.from_axis_angle(axis or { 0, 1, 0 }, angle)
  )
end

function Stage:block(item, ...)
  return self:add(item, self.material == "solid" and thud.aabb(...) or Stage.box_mesh(...))
end

function Stage:floor()
  return self:block("floor", -100, -1, -100, 100, 0, 100)
end

-- Ground from -20 to 20 on both axes. `height(x)` is straight between whole numbers.
function Stage:ground(height)
  local function sample(x)
    return height(x - 20)
  end
  if self.material == "solid" then
    for x = -20, 19 do
      local points = {}
      for i = 0, 7 do
        local at = x + i % 2
        points[i + 1] = { at, height(at) - (i % 4 < 2 and 0 or 50), i < 4 and -20 or 20 }
      end
      self:add(x, thud.hull(points))
    end
    return
  end
  local shape = self.material == "mesh" and thud.mesh(terrain.grid(41, 41, 1, sample))
    or thud.heightfield { heights = sample, columns = 41, rows = 41 }
  self:add("ground", shape:set_position(-20, 0, -20))
end

function Stage:spawn(x, y, z, options)
  self:add("hero", self.body, options)
  self:place("hero", x, y, z)
  return self
end

function Stage:position()
  return self:from_world(self.world:position("hero"))
end

function Stage:walk(x, y, z)
  return self:from_world(self.world:walk("hero", self:to_world(x, y, z)))
end

function Stage:slide(x, y, z)
  return self:from_world(self.world:slide("hero", self:to_world(x, y, z)))
end

-- Repeats a walk, and returns what the last gave.
function Stage:run(steps, x, y, z)
  for _ = 2, steps do
    self:walk(x, y, z)
  end
  return self:walk(x, y, z)
end

-- Drops the hero onto what is below it.
function Stage:settle()
  local x, y, z, grounded = self:walk(0, -100, 0)
  assert(grounded, "the hero did not land")
  return x, y, z
end

return Stage
