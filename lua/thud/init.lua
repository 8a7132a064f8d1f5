---Collision queries for game scripts.
local thud = require "thud.core"

return thud
