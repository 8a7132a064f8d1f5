-- A seeded generator that gives the same numbers on every Lua (Park and Miller's, as revised).
local Random = {}
Random.__index = Random

local MODULUS, MULTIPLIER = 2147483647, 48271

-- Uniform between `low` and `high`, or else between 0 and 1.
function Random:number(low, high)
  self.state = self.state * MULTIPLIER % MODULUS
  local fraction = self.state / MODULUS
  return low and low + (high - low) * fraction or fraction
end

function Random:integer(low, high)
  return low + math.floor(self:number() * (high - low + 1))
end

function Random:chance(probability)
  return self:number() < probability
end

function Random:pick(list)
  return list[self:integer(1, #list)]
end

-- Three numbers in the cube from -size to size.
function Random:point(size)
  return self:number(-size, size), self:number(-size, size), self:number(-size, size)
end

-- Three numbers, uniform on the unit sphere.
function Random:direction()
  local y, angle = self:number(-1, 1), self:number(0, 2 * math.pi)
  local radius = math.sqrt(1 - y * y)
  return radius * math.cos(angle), y, radius * math.sin(angle)
end

-- Four numbers: a unit quaternion.
function Random:rotation()
  local x, y, z = self:direction()
  local half_angle = self:number(0, math.pi)
  local sine = math.sin(half_angle)
  return x * sine, y * sine, z * sine, math.cos(half_angle)
end

return function(seed)
  local random = setmetatable({ state = seed * 7919 % (MODULUS - 1) + 1 }, Random)
  for _ = 1, 4 do
    random:number()
  end
  return random
end
