-- These mean most under ThreadSanitizer: scripts/test tsan.
local has_threads, threads = pcall(require, "spec.support.threads")
local isolated = require "spec.support.safety.isolated"

local it = has_threads and it or pending

-- This keeps the libraries open. ThreadSanitizer cannot see the system loader's lock, and would
-- report a race if one thread unloaded what another had loaded.
require "thud"
pcall(require, "thud.png")

local THREADS = 3

-- There are more scripts than threads, so some states open and close while others work.
local function check_agree(source, count)
  local scripts = {}
  for seed = 1, count do
    scripts[seed] = isolated.PRELUDE .. source:format(seed)
  end
  local together, in_company = threads.run(scripts, THREADS)
  assert(in_company > 0, "no two states ran at once")
  local alone = threads.run(scripts, 1)
  assert(alone[1] ~= alone[2], "the answers do not depend on the seed")
  for seed = 1, count do
    local next_line = together[seed]:gmatch "[^\n]+"
    for line in alone[seed]:gmatch "[^\n]+" do
      assert.equal(line, next_line())
    end
    assert.is_nil(next_line())
  end
end

describe("Lua states on several threads #threads", function()
  it("answer every call as they do alone", function()
    check_agree('return require "spec.support.workload"(%d)', 5)
  end)
end)
