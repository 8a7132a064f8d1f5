-- Uses much of thud, and returns a sum of its answers. Run as a thread, it sends that to a channel.
local seed, channel = ...
local new_random = require "spec.support.random"
local thud = require "thud"

local random, world, sum = new_random(seed), thud.world(), 0
local points = {}
for i = 1, 900 do
  points[i] = random:number(-20, 20)
end
world:add("level", thud.mesh(points))
for item = 1, 50 do
  world:add(item, thud.sphere(0, 0, 0, 0.5), { position = { random:point(20) } })
end
for step = 1, 3000 do
  sum = sum + world:slide(step % 50 + 1, random:point(1))
  local _, distance = world:raycast(0, 0, 0, random:direction())
  sum = sum + (distance or 0)
  if step % 100 == 0 then
    sum = sum + thud.hull(points):bounding_sphere().radius + #world:pairs()
  end
end

if channel then
  channel:push(sum)
end
return sum
