-- A ray straight down starts part of the way into a mesh's tree. Any lean at all makes it start at
-- the root, which is the reference here.
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local WIDTH = 0.7

-- Square patches, side by side at different heights. Each is about one node of the tree, so that
-- their open borders lie within rounding of the borders of its columns.
local function terraces(random, side)
  local points = {}
  for patch = 0, side * side - 1 do
    local x, y, z = patch % side * WIDTH, random:number(0, 0.1), math.floor(patch / side) * WIDTH
    local vertices, indices = terrain.grid(6, 6, WIDTH / 5, function()
      return y
    end)
    for _, index in ipairs(indices) do
      points[#points + 1] = thud.vec3(vertices[index]) + thud.vec3(x, 0, z)
    end
  end
  return points
end

-- One turn also mirrors, so that the columns change places.
local function turned(point, turns)
  local xyz = { (turns == 1 and -point or point):unpack() }
  return { xyz[turns % 3 + 1], xyz[(turns + 1) % 3 + 1], xyz[(turns + 2) % 3 + 1] }
end

local function check_rays(mesh, points, turns, random)
  local down, leaning = turned(thud.vec3(0, -1, 0), turns), turned(thud.vec3(1e-200, -1, 0), turns)
  local hits = 0
  for _ = 1, 500 do
    local aim = random:pick(points) + thud.vec3(random:point(random:pick { 1e-7, 1e-6, 1 }))
    local origin = turned(thud.vec3(aim.x, 20, aim.z), turns)
    local expected = mesh:raycast(origin, leaning)
    check.near(expected or -1, mesh:raycast(origin, down) or -1, 1e-9)
    check.near(expected or -1, mesh:raycast_many(origin, down)[1] or -1, 1e-9)
    hits = hits + (expected and 1 or 0)
  end
  assert.is_true(hits > 100)
end

describe("a ray straight down #kernel", function()
  it("finds what it would from the root, also in a clone that has another axis up", function()
    local random = new_random(1)
    for side = 1, 12 do
      local points = terraces(random, side)
      local meshes = { [0] = thud.mesh(points) }
      for turns = 1, 2 do
        local vertices = {}
        for i, point in ipairs(points) do
          vertices[i] = turned(point, turns)
        end
        meshes[turns] = meshes[0]:clone()
        meshes[turns]:set_vertices(vertices)
      end
      for turns = 0, 2 do
        check_rays(meshes[turns], points, turns, random)
      end
    end
  end)

  it("finds it among triangles that overlap", function()
    local random, points = new_random(2), {}
    for i, vertex in ipairs(terrain.soup(random, 3000, 1)) do
      local pile = math.floor((i - 1) / 90)
      points[i] = thud.vec3(vertex) + thud.vec3(pile % 6 * 2, 0, math.floor(pile / 6) * 2)
    end
    check_rays(thud.mesh(points), points, 0, random)
  end)
end)
