-- A thief sneaks behind cover, rides a ferry over a moat and steals a gem, while two guards watch
-- and listen. The thief's input is scripted, and the events tell the story.
local thud = require "thud"

local DT, GRAVITY, SNEAK, RUN = 1 / 60, 20, 1.5, 4

local world = thud.world { layers = { "level", "thief", "guard", "noise", "pickup" } }
world:add("yard", thud.aabb(-2, -1, -9, 16, 0, 9), { layer = "level" })
world:add("vault", thud.aabb(24, -1, -3, 30, 0, 3), { layer = "level" })
world:add("dais", thud.aabb(26, 0, -1, 28, 0.25, 1), { layer = "level" })
world:add("crates", thud.aabb(3, 0, -1.8, 13, 1.3, -0.8), { layer = "level" })
world:add("ferry", thud.aabb(16, -0.3, -1, 18, 0, 1), { layer = "level" })
world:add("gem", thud.sphere(27, 1, 0, 0.2), { layer = "pickup", sensor = true })

local standing = thud.capsule(0, 0.4, 0, 0, 1.4, 0, 0.4)
local crouching = thud.capsule(0, 0.4, 0, 0, 0.6, 0, 0.4)
local FEET = { 0, 0, 0 }
world:add("thief", standing, { layer = "thief", origin = FEET, eye = 1.6, reports = "pickup" })

-- Sight has a cone and needs a clear line. Hearing has neither, and finds only noises.
local sight =
  thud.detector { range = 9, fov = math.rad(70), targets = "thief", blocked_by = "level" }
local hearing = thud.detector { range = 7, targets = "noise" }

---@param name string
---@param post number[]
---@param facing number[]
local function post_guard(name, post, facing)
  local options = { layer = "guard", origin = FEET, position = post, facing = facing, eye = 1.6 }
  world:add(name, standing, options)
  world:watch(name, sight)
  world:watch(name, hearing)
end
post_guard("sentry", { 8, 0, -5 }, { 0, 0, 1 })
post_guard("warden", { 29, 0, -2.5 }, { 1, 0, 0 })

local time, fall_speed, story = 0, 0, {}

---@param line string
local function tell(line)
  story[#story + 1] = line
  print(("%5.1f s  %s"):format(time, line))
end

---@param guard string
---@param noise string
local function turn_toward(guard, noise)
  world:set_facing(guard, thud.vec3(world:position(noise)) - thud.vec3(world:position(guard)))
end

local function handle_events()
  for event, a, b, detector in world:events() do
    if event == "enter" then
      tell(("the %s takes the %s"):format(a, b))
      world:remove(b)
    elseif event == "spotted" and detector == hearing then
      tell(("the %s hears %s and turns"):format(a, b))
      turn_toward(a, b)
    elseif detector == sight then
      tell(("the %s %s the %s"):format(a, event == "spotted" and "sees" or "loses", b))
    end
  end
end

---One frame, with the thief going along X. Platforms move first, and then whoever rides them.
---@param speed number
local function update(speed)
  time = time + DT
  assert(time < 120, "the thief is stuck")
  local crossing = math.min(math.max(0.5 - 0.7 * math.cos(time * 0.5), 0), 1)
  world:set_position("ferry", 17 + 6 * crossing, -0.15, 0)

  fall_speed = fall_speed + GRAVITY * DT
  local x, y, z, grounded = world:walk("thief", speed * DT, -fall_speed * DT, 0)
  fall_speed = grounded and 0 or fall_speed
  assert(y > -1, "the thief fell into the moat")

  local is_loud = math.abs(speed) > SNEAK
  if world:has("footsteps") and is_loud then
    world:set_position("footsteps", x, y, z)
  elseif is_loud then
    world:add("footsteps", thud.sphere(x, y, z, 0), { layer = "noise", sensor = true })
  elseif world:has("footsteps") then
    world:remove("footsteps")
  end
  handle_events()
end

---@param goal number
---@param speed number
local function go_to(goal, speed)
  while (goal - world:position("thief")) * speed > 0 do
    update(speed)
  end
end

---@param x number
local function wait_for_ferry_at(x)
  while world:position("ferry") ~= x do
    update(0)
  end
end

go_to(3.5, SNEAK)
world:set_shape("thief", crouching)
world:configure("thief", { eye = 0.8 })
tell("the thief crouches behind the crates")
go_to(13, SNEAK)
assert(world:fits("thief", standing))
world:set_shape("thief", standing)
world:configure("thief", { eye = 1.6 })

go_to(15.4, SNEAK)
wait_for_ferry_at(23)
wait_for_ferry_at(17)
go_to(17, SNEAK)
tell("the thief boards the " .. tostring((world:ground("thief"))))
wait_for_ferry_at(23)
go_to(27, SNEAK)
tell("the thief runs for it")
go_to(24.5, -RUN)

local expected = {
  "the thief crouches behind the crates",
  "the thief boards the ferry",
  "the thief takes the gem",
  "the thief runs for it",
  "the warden hears footsteps and turns",
  "the warden sees the thief",
}
assert(table.concat(story, "\n") == table.concat(expected, "\n"), "the story went wrong")
