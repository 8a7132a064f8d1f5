-- For a build without libpng and Assimp: their formats must say what to install.
local thud = require "thud"

local function check_names(library, result, message)
  assert(result == nil and message:lower():find(library, 1, true), message)
  print(message)
end

assert(not pcall(require, "thud.png") and not pcall(require, "thud.assimp"), "a module was built")

local file = assert(io.open("hills.png", "wb"))
file:write "\137PNG\r\n\26\n"
file:close()
check_names("libpng", thud.heightfield.load "hills.png")
check_names("assimp", thud.decode("Kaydara FBX Binary", "fbx"))
