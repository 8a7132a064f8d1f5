local isolated = require "spec.support.safety.isolated"

local it = isolated.is_available and it or pending

local function trial(name)
  return isolated.spec("spec.support.safety.long_runs", name)
end

describe("memory", function()
  it("stays bounded while large meshes are made in a loop", trial "meshes")
  it("stays bounded while heightfields, edited clones and worlds are", trial "other_large_objects")
  it("stays flat while items are added, moved and removed #soak", trial "frames")
end)
