---Collision queries for game scripts.
local thud = require "thud.core"

-- It is there only on LuaJIT, and only the first time that this file sees the core.
local handover = rawget(thud, "handover")
rawset(thud, "handover", nil)
if handover and not (os and os.getenv and os.getenv "THUD_FFI" == "0") then
  require "thud.fast.install"(handover)
end

local LOADED_ON_USE = { love = "thud.love", debug = "thud.debug" }

return setmetatable(thud, {
  __index = function(_, name)
    return LOADED_ON_USE[name] and require(LOADED_ON_USE[name])
  end,
})
