---Writes the interface as definition files for the Lua language server.
local interface = require "scripts.reference.interface"

local LONG_NAMES = { P = "Point", R = "Rotation", V = "Vertices" }
local COMPONENTS = { P = { "x", "y", "z" }, R = { "x", "y", "z", "w" } }

---@param type string
---@return string
local function qualified(type)
  return (
    type:gsub("%f[%w_]%u%w*", function(name)
      return "thud." .. (LONG_NAMES[name] or name)
    end)
  )
end

---In the file of thud.love, that module's table is the local `love`.
---@param entry reference.Entry
---@return string
local function local_path(entry)
  local path = interface.path(entry)
  return entry.owner == entry.module and path:match "%w+%.[%w_]+$" or path
end

---Every way to call a form: each P or R as one value, or as bare numbers.
---@param parameters reference.Value[]
---@return reference.Value[][]
local function spellings(parameters)
  local lists = { {} }
  for _, parameter in ipairs(parameters) do
    local components = COMPONENTS[parameter.type]
    for i = 1, #lists do
      if components then
        local spread = { (table.unpack or unpack)(lists[i]) }
        for _, axis in ipairs(components) do
          spread[#spread + 1] = { name = parameter.name .. "_" .. axis, type = "number" }
        end
        lists[#lists + 1] = spread
      end
      table.insert(lists[i], parameter)
    end
  end
  return lists
end

---@class reference.Writer
---@field entries reference.Entry[]
---@field lines string[]
local Writer = {}
Writer.__index = Writer

---@param format string
---@param ... string
function Writer:line(format, ...)
  self.lines[#self.lines + 1] = format:format(...)
end

---@param entry reference.Entry
function Writer:description(entry)
  for _, line in ipairs(entry.lines) do
    self:line("---%s", line)
  end
  if entry.value and entry.value.default then
    self:line("---Default: %s.", entry.value.default)
  end
end

---@param entry reference.Entry
---@param parameters reference.Value[]
---@param results reference.Value[]
function Writer:definition(entry, parameters, results)
  -- A sphere's `clone` or `set_position` gives a sphere, not just a shape.
  local keeps_kind = entry.owner == "Shape" and results[1] and results[1].type == "Shape"
  self:line ""
  self:description(entry)
  if keeps_kind then
    self:line "---@generic T"
    self:line "---@param self T"
  end
  for _, parameter in ipairs(parameters) do
    local mark = parameter.optional and "?" or ""
    self:line("---@param %s%s %s", parameter.name, mark, qualified(parameter.type))
  end
  for _, result in ipairs(results) do
    -- The name would read as part of a function type.
    local name = result.type:find "^fun%(" and "" or " " .. result.name
    self:line("---@return %s%s", keeps_kind and "T" or qualified(result.type), name)
  end
  local names = interface.join(parameters, function(parameter)
    return parameter.name
  end)
  self:line("function %s(%s) end", local_path(entry), names)
end

---@type table<string, fun(writer: reference.Writer, entry: reference.Entry)>
local writers = {}

function writers.module(writer, entry)
  writer:line("---@meta %s", entry.name)
  writer:line "-- Written by scripts/generate_reference.lua from docs/interface. Do not edit."
  writer:line "---@diagnostic disable: inject-field"
  writer:line ""
  writer:line("---@class %s", entry.name)
  writer:line("local %s = {}", entry.name:match "%w+$")
end

function writers.alias(writer, entry)
  writer:line ""
  writer:description(entry)
  writer:line("---@alias %s %s", qualified(entry.name), qualified(entry.value.type))
end

function writers.options(writer, entry)
  writer:line ""
  writer:description(entry)
  writer:line(
    "---@class %s",
    qualified(entry.name .. (entry.parent and ": " .. entry.parent or ""))
  )
  for _, field in ipairs(interface.members(writer.entries, entry.name, "field")) do
    writer:description(field)
    local mark = field.value.optional and "?" or ""
    writer:line("---@field %s%s %s", field.name, mark, qualified(field.value.type))
  end
end

function writers.class(writer, entry)
  writers.options(writer, entry)
  for _, operator in ipairs(interface.members(writer.entries, entry.name, "operator")) do
    local operand, result = operator.forms[1].parameters[1], operator.forms[1].results[1]
    local operands = operand and ("(%s)"):format(qualified(operand.type)) or ""
    writer:line("---@operator %s%s: %s", operator.name, operands, qualified(result.type))
  end
  writer:line("local %s = {}", entry.name)
end

-- The fields of a type are written with it.
function writers.field(writer, entry)
  if entry.owner:find "^thud" then
    writer:line ""
    writer:description(entry)
    writer:line("---@type %s", qualified(entry.value.type))
    writer:line("%s = nil", local_path(entry))
  end
end

writers["function"] = function(writer, entry)
  for _, form in ipairs(entry.forms) do
    for _, parameters in ipairs(spellings(form.parameters)) do
      writer:definition(entry, parameters, form.results)
    end
  end
end

---@param entries reference.Entry[]
---@param module string
---@return string
return function(entries, module)
  local writer = setmetatable({ entries = entries, lines = {} }, Writer)
  for _, entry in ipairs(entries) do
    if entry.module == module and writers[entry.kind] then
      writers[entry.kind](writer, entry)
    end
  end
  writer:line("\nreturn %s\n", module:match "%w+$")
  return table.concat(writer.lines, "\n")
end
