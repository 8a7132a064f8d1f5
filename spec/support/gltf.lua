-- Builds small glTF files. A file is the glTF's own JSON as a table, so indices count from 0.
local binary = require "spec.support.bytes"
local files = require "spec.support.files"
local thud = require "thud"

local f32, little = binary.f32, binary.little

local gltf = { I8 = 5120, U8 = 5121, I16 = 5122, U16 = 5123, U32 = 5125, F32 = 5126 }

local INTEGER_SIZES = { [5120] = 1, [5121] = 1, [5122] = 2, [5123] = 2, [5125] = 4 }
local WIDTHS = { SCALAR = 1, VEC3 = 3, VEC4 = 4, MAT4 = 16 }
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

function gltf.pack(numbers, component)
  local pieces = {}
  for i, number in ipairs(numbers) do
    pieces[i] = INTEGER_SIZES[component] and little(number, INTEGER_SIZES[component]) or f32(number)
  end
  return table.concat(pieces)
end

function gltf.base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = group:byte(1, 3)
      local bits, text = a * 65536 + (b or 0) * 256 + (c or 0), ""
      for place = 3, 3 - #group, -1 do
        local digit = math.floor(bits / 64 ^ place) % 64 + 1
        text = text .. DIGITS:sub(digit, digit)
      end
      return text .. ("="):rep(3 - #group)
    end)
  )
end

-- An empty table becomes an object. Strings go in as they are, so they may hold escapes.
local function json(value)
  if type(value) == "string" then
    return '"' .. value .. '"'
  elseif type(value) ~= "table" then
    return type(value) == "number" and ("%.17g"):format(value) or tostring(value)
  end
  local parts = {}
  if #value > 0 then
    for i, item in ipairs(value) do
      parts[i] = json(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = json(key) .. ":" .. json(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",\n") .. "}"
end

local File = {}
File.__index = File

local binaries = setmetatable({}, { __mode = "k" })

-- Appends to one of the top-level lists, and returns the index.
function File:add(list, item)
  self[list] = self[list] or {}
  table.insert(self[list], item)
  return #self[list] - 1
end

function File:binary()
  return binaries[self]
end

function File:view(bytes, stride)
  local view =
    { buffer = 0, byteOffset = #binaries[self], byteLength = #bytes, byteStride = stride }
  binaries[self] = binaries[self] .. bytes .. ("\0"):rep(-#bytes % 4)
  self.buffers[1].byteLength = #binaries[self]
  return self:add("bufferViews", view)
end

function File:accessor(kind, numbers, component, normalized)
  return self:add("accessors", {
    bufferView = self:view(gltf.pack(numbers, component)),
    type = kind,
    componentType = component or gltf.F32,
    count = #numbers / WIDTHS[kind],
    normalized = normalized,
  })
end

-- A mesh of one primitive, which it returns second.
function File:mesh(positions)
  local primitive = { attributes = { POSITION = self:accessor("VEC3", positions) } }
  return self:add("meshes", { primitives = { primitive } }), primitive
end

-- A track is { node, path, times, values, interpolation }; its values may be an accessor.
function File:clip(name, ...)
  local clip = { name = name, channels = {}, samplers = {} }
  for i, track in ipairs { ... } do
    local path, output = track[2], track[4]
    if type(output) == "table" then
      output = self:accessor(({ rotation = "VEC4", weights = "SCALAR" })[path] or "VEC3", output)
    end
    local input = self:accessor("SCALAR", track[3])
    clip.samplers[i] = { input = input, output = output, interpolation = track[5] }
    clip.channels[i] = { sampler = i - 1, target = { node = track[1], path = path } }
  end
  self:add("animations", clip)
  return clip
end

-- The buffer is a data URI, unless it has been given another.
function File:text()
  local buffer = self.buffers[1]
  local uri = buffer.uri
  buffer.uri = uri or "data:application/octet-stream;base64," .. gltf.base64(self:binary())
  local text = json(self)
  buffer.uri = uri
  return text
end

function File:glb()
  local function chunk(name, bytes)
    return gltf.pack({ #bytes }, gltf.U32) .. name .. bytes
  end
  local text = json(self)
  local body = chunk("JSON", text .. (" "):rep(-#text % 4)) .. chunk("BIN\0", self:binary())
  return "glTF" .. gltf.pack({ 2, 12 + #body }, gltf.U32) .. body
end

function File:load(options)
  return assert(thud.decode(self:text(), "gltf", options))
end

function gltf.new()
  local file = setmetatable({ asset = { version = "2.0" }, buffers = { {} } }, File)
  binaries[file] = ""
  return file
end

gltf.TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

-- A file with one node that holds one mesh; the primitive; and the node.
function gltf.single(positions)
  local file = gltf.new()
  local mesh, primitive = file:mesh(positions or gltf.TRIANGLE)
  local node = { mesh = mesh }
  file:add("nodes", node)
  return file, primitive, node
end

-- An arm along +y of two triangles, on the bones "upper" at the origin and "lower" at y = 2.
-- The clip "bend" turns "lower" a quarter about z in one second.
function gltf.arm()
  local file, primitive, node = gltf.single { 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 1, 2, 0, 0, 4, 0 }
  local joints, weights = {}, {}
  for vertex = 1, 6 do
    for slot = 1, 4 do
      joints[#joints + 1] = vertex > 3 and slot == 1 and 1 or 0
      weights[#weights + 1] = slot == 1 and 1 or 0
    end
  end
  primitive.attributes.JOINTS_0 = file:accessor("VEC4", joints, gltf.U8)
  primitive.attributes.WEIGHTS_0 = file:accessor("VEC4", weights)
  file:add("nodes", { name = "upper", children = { 2 } })
  file:add("nodes", { name = "lower", translation = { 0, 2, 0 } })
  local matrices = {}
  for i = 0, 31 do
    matrices[i + 1] = i % 16 % 5 == 0 and 1 or 0
  end
  matrices[30] = -2
  local inverse_binds = file:accessor("MAT4", matrices)
  node.skin = file:add("skins", { joints = { 1, 2 }, inverseBindMatrices = inverse_binds })
  local half = math.sqrt(0.5)
  file:clip("bend", { 2, "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 0, half, half } })
  return file, primitive, node
end

-- Decoding must give nil and a message that holds `text`. `file` is a File, or else bytes.
function gltf.refused(text, file, format, options)
  local bytes = type(file) == "string" and file or file:text()
  files.refused(text, thud.decode(bytes, format or "gltf", options))
end

return gltf
