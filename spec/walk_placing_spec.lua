-- Where a character that is put inside something goes, and where it stays.
-- THUD_SOAK=full tries many more random walls. THUD_SOAK_SEED picks others.
local Stage = require "spec.support.stage"
local burial = require "spec.support.burial"
local check = require "spec.support.check"
local new_random = require "spec.support.random"
local terrain = require "spec.support.terrain"
local thud = require "thud"

local SKIN = Stage.SKIN
local TRIALS = os.getenv("THUD_SOAK") == "full" and 300 or 12
local SEED = tonumber(os.getenv("THUD_SOAK_SEED") or "1")

local function floor_mesh(x0, x1)
  return thud.mesh { x0, 0, -50, x0, 0, 50, x1, 0, -50, x1, 0, -50, x0, 0, 50, x1, 0, 50 }
end

local function inside_out(mesh)
  local vertices = {}
  for i, t in ipairs(terrain.triangles(mesh)) do
    vertices[3 * i - 2], vertices[3 * i - 1] = { t[1], t[2], t[3] }, { t[7], t[8], t[9] }
    vertices[3 * i] = { t[4], t[5], t[6] }
  end
  return thud.mesh(vertices)
end

-- Faces -X.
local function sheet(x, z0, z1)
  return thud.mesh { x, 0, z0, x, 0, z1, x, 3, z0, x, 3, z0, x, 0, z1, x, 3, z1 }
end

for _, mover in ipairs { "walk", "slide" } do
  -- Puts the hero at x = `from`, and expects it at `to`.
  local function goes(stage, from, to)
    if not stage.world:has("hero") then
      stage:spawn(0, 0, 0)
    end
    stage:place("hero", from, SKIN, 0)
    check.all_near({ to, SKIN, 0 }, { stage[mover](stage, 0, 0, 0) }, 1e-5)
  end

  local function level(...)
    local stage = Stage.new()
    stage:add("level", Stage.joined { ... })
    return stage
  end

  local function on_floor(...)
    local stage = level(...)
    stage:floor()
    return stage
  end

  describe(mover .. " takes the near way out of", function()
    for _, wall in ipairs(burial.walls) do
      it(wall.name .. " #soak", function()
        local random = new_random(2 * SEED + (mover == "walk" and 0 or 1))
        for trial = 1, TRIALS do
          assert.is_false(burial.try(wall, mover, random), "trial " .. trial)
        end
      end)
    end

    it("a mesh's wall that is four times its size thick", function()
      local stage = on_floor(Stage.box_mesh(0, 0, -20, 8, 9, 20))
      goes(stage, 3, -0.5 - SKIN)
      goes(stage, 4.5, 8.5 + SKIN)
    end)

    it("a pillar with no two faces back to back", function()
      -- stylua: ignore
      local corners = { 0, 0, -2, 0, 0, 2, 3, 0, 0, 0, 9, -2, 0, 9, 2, 3, 9, 0 }
      local sides = { 1, 2, 4, 4, 2, 5, 2, 3, 5, 5, 3, 6, 3, 1, 6, 6, 1, 4 }
      goes(on_floor(thud.mesh(corners, sides)), 0.7, -0.5 - SKIN)
    end)

    it("a wall whose near side is taken up by another surface", function()
      local stage = on_floor(sheet(-0.1, -9, 9))
      stage:block("wall", 0, 0, -9, 2, 9, 9)
      goes(stage, 0.8, 2.5 + SKIN)
    end)

    it("a level's outer wall, with nothing behind it", function()
      goes(level(floor_mesh(-9, 0), sheet(0, -9, 9)), 0.3, -0.5 - SKIN)
    end)

    it("a cliff of any width in the ground's own mesh", function()
      goes(level(floor_mesh(-50, 50), Stage.box_mesh(0, -1, -20, 40, 9, 20)), 0.3, -0.5 - SKIN)
    end)

    it("a wall, each time that it is put there", function()
      local stage = on_floor(Stage.box_mesh(0, 0, -9, 4, 9, 9))
      goes(stage, 1, -0.5 - SKIN)
      stage.world:set_positions({ "hero" }, { 3, SKIN, 0 })
      check.all_near({ 4.5 + SKIN, SKIN, 0 }, { stage[mover](stage, 0, 0, 0) }, 1e-5)
    end)
  end)

  describe(mover .. " stays in a mesh's room", function()
    local function stays(stage)
      goes(stage, 0.2, 0.5 + SKIN)
      goes(stage, 0.6, 0.6)
    end

    it("that is wide", function()
      stays(on_floor(Stage.box_mesh(0, 0, -9, 8.1, 3, 9)))
    end)

    it("that is wide, even in its corner", function()
      stays(on_floor(Stage.box_mesh(0, 0, -0.6, 20, 3, 20)))
    end)

    it("that faces inward", function()
      stays(on_floor(Stage.box_mesh(1.2, 0, -9, 0, 3, 9)))
    end)

    it("that is modelled from both sides", function()
      local box = Stage.box_mesh(0, 0, -9, 1.2, 3, 9)
      stays(on_floor(box, inside_out(box)))
    end)

    it("with no ground outside", function()
      stays(level(Stage.box_mesh(0, 0, -9, 1.2, 3, 9)))
    end)

    it("of a level that is wound inside out", function()
      stays(level(Stage.box_mesh(0, 0, -9, 1.2, 3, 9), inside_out(floor_mesh(-50, 50))))
    end)

    it("that is open at its ends", function()
      stays(on_floor(sheet(0, -9, 9), inside_out(sheet(1.2, -9, 9))))
    end)

    it("that has a doorway in its far wall, even with a door in it", function()
      local hut = Stage.joined({ Stage.box_mesh(0, 0, -3, 6, 3, 3) }, function(t)
        return t[1] + t[4] + t[7] < 18
      end)
      local stage = on_floor(hut, inside_out(sheet(6, -3, 0.8)), inside_out(sheet(6, 1.8, 3)))
      stage:block("door", 5.9, 0, 0.8, 6.1, 3, 1.8)
      stays(stage)
    end)

    it("that came to where it was standing, until it is put there", function()
      local stage = Stage.with_floor { material = "mesh" }
      stage:spawn(0.6, 0.1, 0):settle()
      stage:block("room", 0.4, -0.5, -9, 1.6, 3, 9)
      check.all_near({ 0.9 + SKIN, SKIN, 0 }, { stage[mover](stage, 0, 0, 0) }, 1e-5)
      goes(stage, (stage:position()), -0.1 - SKIN)
    end)
  end)
end
