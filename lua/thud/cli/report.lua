---The lines of "label  value" that the commands print.
local report = {}

---@param label string
---@param format string
---@param ... string|number
---@return string
function report.line(label, format, ...)
  return ("%-12s" .. format .. "\n"):format(label, ...)
end

---@param point thud.Vec3
---@return string
function report.point(point)
  return ("%.7g %.7g %.7g"):format(point.x, point.y, point.z)
end

---A name from a file, which must not reach the terminal with its control characters.
---@param name string?
---@return string
function report.name(name)
  return name and name ~= "" and (name:gsub("[%z\1-\31\127]", "?"):gsub("\194[\128-\159]", "?"))
    or "-"
end

return report
