---Writes the interface as the manual's reference page.
local interface = require "scripts.reference.interface"

local OPENING = [[
<!-- Generated from docs/interface by scripts/generate_reference.lua. Do not edit. -->

# Reference

Every name that thud exports. A `?` marks what may be left out or `nil`, and a parameter with no
type is a number. [The guide](guide.md) shows the calls at work.]]

---@param text string
---@return string
local function table_cell(text)
  return (text:gsub("|", "\\|"))
end

---@param entry reference.Entry
---@return string
local function description(entry)
  return table.concat(entry.lines, "\n")
end

---@param parameter reference.Value
---@return string
local function describe_parameter(parameter)
  local name = parameter.name .. (parameter.optional and "?" or "")
  return parameter.type == "number" and name or name .. ": " .. parameter.type
end

---@param result reference.Value
---@return string
local function describe_result(result)
  local may_be_nil = result.type:find "%?$" and not result.type:find "^fun%("
  return result.name .. (may_be_nil and "?" or "")
end

---@param fields reference.Entry[]
---@param prefix string
---@return string
local function field_table(fields, prefix)
  local has_defaults = false
  for _, field in ipairs(fields) do
    has_defaults = has_defaults or field.value.default ~= nil
  end
  local rows = has_defaults and { "| Field | Type | Default | Meaning |", "|---|---|---|---|" }
    or { "| Field | Type | Meaning |", "|---|---|---|" }
  for _, field in ipairs(fields) do
    local cells = {
      ("`%s%s%s`"):format(prefix, field.name, field.value.optional and "?" or ""),
      ("`%s`"):format(table_cell(field.value.type)),
      has_defaults and (field.value.default or "") or nil,
    }
    cells[#cells + 1] = table_cell(table.concat(field.lines, " "))
    rows[#rows + 1] = "| " .. table.concat(cells, " | ") .. " |"
  end
  return table.concat(rows, "\n")
end

---Each gives the paragraphs for one entry.
---@type table<string, fun(entry: reference.Entry, entries: reference.Entry[]): string[]>
local writers = {}

function writers.section(entry)
  return { "## " .. entry.name, description(entry) }
end

function writers.alias(entry)
  return { "### " .. entry.name, ("`%s`"):format(entry.value.type), description(entry) }
end

function writers.options(entry, entries)
  local fields = interface.members(entries, entry.name, "field")
  return {
    "### " .. entry.name,
    description(entry),
    entry.parent and ("It has all that [%s](#%s) has."):format(entry.parent, entry.parent:lower())
      or "",
    fields[1] and field_table(fields, "") or "",
  }
end

writers.class = writers.options

-- The fields of a type are written with it, and those of a module at the first of them.
function writers.field(entry, entries)
  local fields = interface.members(entries, entry.owner, "field")
  return {
    entry.owner:find "^thud" and entry == fields[1] and field_table(fields, entry.owner .. ".")
      or "",
  }
end

writers["function"] = function(entry)
  local path = interface.path(entry):gsub("^%u", string.lower)
  local lines = {}
  for i, form in ipairs(entry.forms) do
    local parameters = interface.join(form.parameters, describe_parameter)
    local results = interface.join(form.results, describe_result)
    lines[i] = ("**`%s`**`(%s)`"):format(path, parameters)
      .. (results == "" and "" or (" → `%s`"):format(results))
  end
  lines[#lines + 1] = entry.lines[1] and description(entry)
  return { table.concat(lines, "\\\n") }
end

---@param entries reference.Entry[]
---@return string
local function contents(entries)
  local links = {}
  for _, entry in ipairs(entries) do
    if entry.kind == "section" then
      local anchor = entry.name:lower():gsub("Ö", "ö"):gsub(" ", "-")
      links[#links + 1] = ("[%s](#%s)"):format(entry.name, anchor)
    end
  end
  return table.concat(links, " ·\n")
end

---@param entries reference.Entry[]
---@return string
return function(entries)
  local paragraphs = { OPENING, contents(entries) }
  for _, entry in ipairs(entries) do
    for _, paragraph in ipairs(writers[entry.kind] and writers[entry.kind](entry, entries) or {}) do
      paragraphs[#paragraphs + 1] = paragraph ~= "" and paragraph or nil
    end
  end
  return table.concat(paragraphs, "\n\n") .. "\n"
end
