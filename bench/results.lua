---What a row measured, and how that reads.
local results = {}

---@class bench.Result
---@field name string
---@field title string
---@field against string?
---@field unit string
---@field interpreter string
---@field ours number
---@field theirs number?
---@field target number?
---@field is_absolute boolean?

---Three significant digits, and never an exponent.
---@param value number?
---@return string
function results.figure(value)
  if not value then
    return ""
  end
  local decimals = (value >= 99.5 or value == 0) and 0 or value >= 9.95 and 1 or 2
  return ("%." .. (value > 0 and value < 1 and 3 or decimals) .. "f"):format(value)
end

---@param result bench.Result
---@return number?
function results.ratio(result)
  return result.theirs and result.ours / result.theirs
end

---@param result bench.Result
---@return "met"|"MISSED"|""
function results.verdict(result)
  if not result.target then
    return ""
  end
  local value = result.is_absolute and result.ours or results.ratio(result)
  return value <= result.target and "met" or "MISSED"
end

---@param result bench.Result
---@return string
function results.target(result)
  return result.target and ("%g%s"):format(result.target, result.is_absolute and " B" or "") or ""
end

---Appends a result to a file, as a line of Lua.
---@param path string
---@param result bench.Result
function results.append(path, result)
  local file = assert(io.open(path, "a"))
  file:write "{ "
  for key, value in pairs(result) do
    file:write(
      key,
      " = ",
      type(value) == "string" and ("%q"):format(value) or tostring(value),
      ", "
    )
  end
  file:write "},\n"
  assert(file:close())
end

---@param content string What `append` wrote.
---@return bench.Result[]
function results.parse(content)
  return assert((rawget(_G, "loadstring") or load)("return {" .. content .. "}"))()
end

return results
