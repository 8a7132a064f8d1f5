---Times the sides of a row against each other.
local measure = {}

---@class bench.Side
---@field label string? Which of a peer's settings this is.
---@field count number The rays, bodies or calls in one `run`.
---@field run fun()
---@field before fun()? Runs before each `run`, and is not timed.
---@field repeats integer? How many runs make one sample; 1 by default.

---@class bench.Contest
---@field ours bench.Side
---@field theirs bench.Side[] One for each setting worth trying. The quickest is reported.
---@field clock (fun(): number)? CPU time by default.

---@class bench.Row
---@field name string What picks it on the command line.
---@field title string
---@field against string? What thud is compared with.
---@field unit string
---@field target number? The most that the ratio may be.
---@field jit_target number? The same on LuaJIT, if it differs.
---@field is_absolute boolean? The target is for thud's own figure, not for the ratio.
---@field contest (fun(): bench.Contest)? Raises if the sides do not give the same answers.
---@field figures (fun(): number, number?)? In place of `contest`, for a row that is not a time.

---@param values number[]
---@return number
local function median(values)
  table.sort(values)
  return values[math.ceil(#values / 2)]
end

---@param side bench.Side
---@param clock fun(): number
---@return number nanoseconds For one of the side's `count`.
local function sample(side, clock)
  local repeats, seconds = side.repeats or 1, 0
  for _ = 1, repeats do
    if side.before then
      side.before()
    end
    local start = clock()
    side.run()
    seconds = seconds + clock() - start
  end
  return seconds * 1e9 / (repeats * side.count)
end

---Takes turns between the sides, so that a busy spell slows both. The first round only warms up.
---@param contest bench.Contest
---@param rounds integer
---@return number ours
---@return number theirs
---@return string? label
function measure.contest(contest, rounds)
  local sides, samples = { contest.ours }, { {} }
  for i, side in ipairs(contest.theirs) do
    sides[i + 1], samples[i + 1] = side, {}
  end
  collectgarbage()
  for round = 0, rounds do
    for i, side in ipairs(sides) do
      samples[i][math.max(round, 1)] = sample(side, contest.clock or os.clock)
    end
  end
  local best = 2
  for i = 3, #sides do
    best = median(samples[i]) < median(samples[best]) and i or best
  end
  return median(samples[1]), median(samples[best]), sides[best].label
end

---A copy of a loop that has no upvalues. LuaJIT compiles a loop for what it first calls, so a side
---that shared one with another would pay for leaving that trace on every turn.
---@generic F: function
---@param loop F
---@return F
function measure.unshared(loop)
  return assert((rawget(_G, "loadstring") or load)(string.dump(loop)))
end

---A function that makes its value on the first call, and keeps it.
---@generic T
---@param make fun(): T
---@return fun(): T
function measure.once(make)
  local value
  return function()
    value = value or make()
    return value
  end
end

---Raises unless the two sides agree.
---@param do_agree boolean?
---@param format string
---@param ... any
function measure.agree(do_agree, format, ...)
  if not do_agree then
    error("the answers differ: " .. format:format(...), 0)
  end
end

return measure
