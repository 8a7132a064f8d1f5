-- No script can crash the host. These mean most under the sanitizers: scripts/test asan.
local isolated = require "spec.support.safety.isolated"

local it = isolated.is_available and it or pending

local function trial(module, name)
  return isolated.spec("spec.support.safety." .. module, name)
end

describe("every function and method", function()
  it("refuses wrong arguments with a clear error", trial("bad_arguments", "wrong"))
  it("answers extreme arguments at once, and never with NaN", trial("bad_arguments", "extreme"))
  it("changes nothing when it refuses", trial("bad_arguments", "refusals_change_nothing"))

  describe("fails cleanly, leaks nothing and can be called again", function()
    it("when memory runs out at any allocation", trial("out_of_memory", "for_good"))
    it("when any one allocation fails", trial("out_of_memory", "once"))
  end)

  describe("leaves the world sound", function()
    it("when metamethods and filters change things", trial("meddling", "metamethods_and_filters"))
    it("when they raise or yield", trial("meddling", "raising_and_yielding"))
    it("when finalisers change things", trial("meddling", "finalisers"))
  end)

  it("refuses objects that have been finalised", trial("meddling", "use_after_finalisation"))
end)

describe("thud.debug", function()
  it("refuses wrong arguments clearly, and answers extreme ones", trial("bad_arguments", "helpers"))
end)
