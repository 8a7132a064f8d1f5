-- Writes docs/reference.md and lua/thud/types/ from docs/interface/. Run it from the root.
local interface = require "scripts.reference.interface"
local outputs = require "scripts.reference.outputs"

for path, text in pairs(outputs(interface.read())) do
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end
