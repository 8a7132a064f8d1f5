local annotations = require "scripts.reference.annotations"
local manual = require "scripts.reference.manual"

---The text of each generated file, by its path.
---@param entries reference.Entry[]
---@return table<string, string>
return function(entries)
  local outputs = { ["docs/reference.md"] = manual(entries) }
  for _, entry in ipairs(entries) do
    if entry.kind == "module" then
      local path = ("lua/thud/types/%s.lua"):format(entry.name:match "%w+$")
      outputs[path] = annotations(entries, entry.name)
    end
  end
  return outputs
end
