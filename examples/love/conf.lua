-- Unless thud is installed, use the checkout's own Lua files and its build for LuaJIT.
local checkout = love.filesystem.getSource() .. "/../.."
package.path = ("%s;%s/lua/?.lua;%s/lua/?/init.lua"):format(package.path, checkout, checkout)
package.cpath = ("%s;%s/build/jit/?.so"):format(package.cpath, checkout)

---@param settings table
function love.conf(settings)
  settings.window.title = "thud"
  settings.window.width, settings.window.height = 960, 540
  settings.window.resizable = true
  settings.window.depth = 24
  settings.window.msaa = 4
  settings.modules.audio, settings.modules.sound, settings.modules.physics = false, false, false
end
