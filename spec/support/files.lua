-- Scratch folders, and checks on what a file gives.
local terrain = require "spec.support.terrain"
local thud = require "thud"

local files = {}

function files.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local first_argument = 0
while arg[first_argument - 1] do
  first_argument = first_argument - 1
end

-- The command that starts the interpreter that runs the specs.
files.lua = files.quote(arg[first_argument])

-- Runs a shell command, and returns its output and its exit code.
function files.shell(command)
  local pipe = assert(io.popen("(" .. command .. '); echo "exit $?"'))
  local output, code = pipe:read("*a"):match "^(.*)exit (%d+)\n$"
  pipe:close()
  return output, tonumber(code)
end

function files.make_folder()
  return (files.shell("mktemp -d"):gsub("\n$", ""))
end

function files.remove_folder(folder)
  files.shell("rm -r " .. files.quote(folder))
end

function files.read(path)
  local file = assert(io.open(path, "rb"))
  local contents = file:read "*a"
  file:close()
  return contents
end

function files.write(path, contents)
  local file = assert(io.open(path, "wb"))
  assert(file:write(contents))
  file:close()
  return path
end

-- A call's results must be nil and a message that holds `text`.
function files.refused(text, result, message)
  if result ~= nil or not tostring(message):find(text, 1, true) then
    error(
      ("expected nil and %q, got %s and %s"):format(text, tostring(result), tostring(message)),
      2
    )
  end
end

files.triangles = terrain.triangles

function files.area(mesh)
  local area = 0
  for i = 1, mesh.triangle_count do
    local ax, ay, az, bx, by, bz, cx, cy, cz = mesh:triangle(i)
    local ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
    area = area
      + math.sqrt((uy * vz - uz * vy) ^ 2 + (uz * vx - ux * vz) ^ 2 + (ux * vy - uy * vx) ^ 2)
  end
  return area / 2
end

-- The least corner, then the greatest.
function files.bounds(shape)
  local box = shape:bounding_aabb()
  return { box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z }
end

function files.round_trip(shape)
  return assert(thud.decode(shape:encode(), "thud"))
end

return files
