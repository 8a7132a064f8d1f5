-- Every function, method and operator that a script can reach, found by walking the module.
-- Each has a `path`, a `find()` that gives the function, the `class` of its self if it has
-- one, and the `forms` of its parameters from docs/interface.
local Scene = require "spec.support.safety.scene"
local interface = require "scripts.reference.interface"
local thud = require "thud"
local sorted_keys = require "spec.support.sorted_keys"

local entries = interface.read()
local exports, forms_of, forms_by_name, parent_of = {}, {}, {}, {}

for _, entry in ipairs(entries) do
  if entry.forms then
    forms_of[entry.owner .. (entry.kind == "operator" and ".__" or ".") .. entry.name] = entry.forms
    forms_by_name[entry.name] = forms_by_name[entry.name] or entry.forms
  elseif entry.kind == "class" then
    parent_of[entry.name] = entry.parent
  end
end

local function form(...)
  local parameters = {}
  for i, type in ipairs { ... } do
    parameters[i] = { name = "operand", type = type }
  end
  return { { parameters = parameters } }
end

local METAMETHODS = {
  __index = form "Key",
  __newindex = form("Key", "number"),
  __tostring = form(),
  __eq = form "Vec3|Quat",
}

local function add(owner, name, class, find)
  local path = owner .. "." .. name
  local forms = forms_of[path] or forms_of[(parent_of[owner] or "") .. "." .. name]
  forms = forms or METAMETHODS[name] or forms_by_name[name] or form("any", "any")
  exports[#exports + 1] = { path = path, name = name, class = class, forms = forms, find = find }
end

local function add_functions(owner, functions)
  for _, name in ipairs(sorted_keys(functions)) do
    local value = functions[name]
    if type(value) == "function" or type(value) == "table" and getmetatable(value) then
      add(owner, name, nil, function()
        return value
      end)
    end
    if type(value) == "table" then
      add_functions(owner .. "." .. name, value)
    end
  end
end

local function add_methods(class, object)
  local metatable = debug.getmetatable(object)
  for _, holder in ipairs { metatable.methods, metatable } do
    for _, name in ipairs(sorted_keys(holder)) do
      if type(holder[name]) == "function" and name ~= "__gc" then
        add(class, name, class, function()
          return holder[name]
        end)
      end
    end
  end
end

add_functions("thud", thud)
local objects = Scene.new(1).objects
for _, entry in ipairs(entries) do
  if entry.kind == "class" and entry.module == "thud" and entry.name ~= "Shape" then
    add_methods(entry.name, assert(objects[entry.name], "the scene lacks a " .. entry.name)[1])
  end
end

exports.entries = entries
return exports
