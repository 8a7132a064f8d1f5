---Draws each ratio as a bar that grows from 1, on a logarithmic axis.
local results = require "bench.results"

local WIDTH, LEFT, RIGHT, TOP = 900, 400, 850, 78
local BAR, GAP = 11, 9
local LOWEST, HIGHEST = 1 / 64, 16
local COLOURS = { "#2b6cb0", "#dd8a1e", "#2f855a", "#805ad5", "#718096" }

---@param ratio number
---@return number
local function x_of(ratio)
  local clamped = math.min(math.max(ratio, LOWEST), HIGHEST)
  return LEFT + (RIGHT - LEFT) * math.log(clamped / LOWEST) / math.log(HIGHEST / LOWEST)
end

---@param x number
---@param y number
---@param content string
---@param attributes string?
---@return string
local function text(x, y, content, attributes)
  local escaped = content:gsub("&", "&amp;"):gsub("<", "&lt;")
  return ('<text x="%.1f" y="%.1f" %s>%s</text>'):format(x, y, attributes or "", escaped)
end

---@param left number
---@param top number
---@param width number
---@param height number
---@param colour string
---@return string
local function box(left, top, width, height, colour)
  local format = '<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>'
  return format:format(left, top, width, height, colour)
end

---@param result bench.Result
---@param top number
---@param colour string
---@return string
local function bar(result, top, colour)
  local ratio = assert(results.ratio(result))
  local from, to = math.min(x_of(ratio), x_of(1)), math.max(x_of(ratio), x_of(1))
  local drawing = box(from, top, to - from, BAR - 1, colour)
  if result.target then
    drawing = drawing .. box(x_of(result.target) - 1, top, 2, BAR, "black")
    from, to = math.min(from, x_of(result.target)), math.max(to, x_of(result.target))
  end
  local style = results.verdict(result) == "MISSED" and 'fill="#c53030" font-weight="bold"' or ""
  style = style .. ' font-size="10"' .. (ratio < 1 and ' text-anchor="end"' or "")
  return drawing .. text(ratio < 1 and from - 4 or to + 4, top + 9, results.figure(ratio), style)
end

---@param interpreters string[]
---@param height number
---@return string
local function frame(interpreters, height)
  local parts = {
    box(0, 0, WIDTH, height, "white"),
    text(12, 22, "thud's time over the other side's: left of 1 is faster", 'font-size="15"'),
    box(12, 35, 2, BAR, "black") .. text(19, 45, "target"),
  }
  for i, interpreter in ipairs(interpreters) do
    parts[#parts + 1] = box(80 * i, 35, BAR, BAR, COLOURS[i]) .. text(80 * i + 16, 45, interpreter)
  end
  local tick = LOWEST
  while tick <= HIGHEST do
    local label = tick < 1 and ("1/%g"):format(1 / tick) or ("%g"):format(tick)
    parts[#parts + 1] = box(x_of(tick), TOP - 6, 1, height - TOP, tick == 1 and "#444" or "#ddd")
      .. text(x_of(tick), TOP - 11, label, 'text-anchor="middle"')
    tick = tick * 2
  end
  return table.concat(parts, "\n")
end

---@param rows bench.Result[][] For each row, its result on each interpreter.
---@param interpreters string[]
---@return string svg
return function(rows, interpreters)
  local parts, top, row_height = {}, TOP, #interpreters * BAR
  for _, row in ipairs(rows) do
    local first = select(2, next(row)) --[[@as bench.Result]]
    if first.theirs and not first.is_absolute then
      local title = first.title .. " / " .. first.against
      parts[#parts + 1] = text(LEFT - 30, top + row_height / 2 + 4, title, 'text-anchor="end"')
      for i = 1, #interpreters do
        parts[#parts + 1] = row[i] and bar(row[i], top + (i - 1) * BAR, COLOURS[i])
      end
      top = top + row_height + GAP
    end
  end
  local opening = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" '
    .. 'font-family="sans-serif" font-size="12">'
  table.insert(parts, 1, opening:format(WIDTH, top + GAP) .. frame(interpreters, top + GAP))
  return table.concat(parts, "\n") .. "\n</svg>\n"
end
