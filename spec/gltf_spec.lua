local check = require "spec.support.check"
local gltf = require "spec.support.gltf"
local thud = require "thud"

local HALF = math.sqrt(0.5)
local QUAD = { 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0 }

local function has_triangles(expected, mesh)
  assert.equal(#expected, mesh.triangle_count)
  for i, corners in ipairs(expected) do
    check.all_near(corners, { mesh:triangle(i) }, 1e-6, "triangle " .. i)
  end
end

describe("a glTF scene", function()
  it("reads the same from JSON and from GLB, whichever the extension says", function()
    local file = gltf.single()
    for _, format in ipairs { "gltf", "GLB" } do
      has_triangles({ gltf.TRIANGLE }, assert(thud.decode(file:glb(), format)))
      has_triangles({ gltf.TRIANGLE }, assert(thud.decode(file:text(), format)))
    end
  end)

  it("applies scale, rotation and translation, and then the parent's matrix", function()
    local file, _, node = gltf.single()
    node.scale, node.rotation, node.translation = { 2, 3, 1 }, { 0, 0, HALF, HALF }, { 1, 0, 0 }
    file:add(
      "nodes",
      { children = { 0 }, matrix = { 1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 5, 0, 1 } }
    )
    has_triangles({ { 1, 5, 0, 1, 5, 2, -2, 5, 0 } }, file:load())
  end)

  it("holds the default scene's instances, in its order, and nothing else", function()
    local file = gltf.single()
    file:add("nodes", { mesh = 0, translation = { 0, 0, 1 } })
    file:add("nodes", { mesh = 0, translation = { 0, 0, 2 } })
    file.scenes = { { nodes = { 0 } }, { nodes = { 2, 1, 2 } } }
    has_triangles({ gltf.TRIANGLE }, file:load())
    file.scene = 1
    has_triangles({ { 0, 0, 2 }, { 0, 0, 1 } }, file:load())
  end)

  it("keeps a mirrored node's triangles facing outward", function()
    local file, _, node = gltf.single()
    node.scale = { -1, 1, 1 }
    has_triangles({ { 0, 0, 0, 0, 1, 0, -1, 0, 0 } }, file:load())
  end)

  it("keeps its precision far from the origin", function()
    local file, _, node = gltf.single()
    node.translation = { 1e9 + 0.25, 0, 0 }
    has_triangles({ { 1e9 + 0.25, 0, 0, 1e9 + 1.25, 0, 0 } }, file:load())
  end)

  it("may be a chain of thousands of nodes", function()
    local file = gltf.single()
    for i = 1, 5000 do
      file:add("nodes", { children = { i - 1 }, translation = { 0, 0, 1 } })
    end
    has_triangles({ { 0, 0, 5000 } }, file:load())
  end)

  it("places the instances of EXT_mesh_gpu_instancing", function()
    local file, _, node = gltf.single()
    node.translation = { 0, 10, 0 }
    local attributes = {
      TRANSLATION = file:accessor("VEC3", { 0, 0, 1, 0, 0, 2 }),
      SCALE = file:accessor("VEC3", { 1, 1, 1, 3, 3, 3 }),
    }
    node.extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } }
    file.extensionsRequired = { "EXT_mesh_gpu_instancing" }
    has_triangles({ { 0, 10, 1, 1, 10, 1 }, { 0, 10, 2, 3, 10, 2 } }, file:load())
  end)

  it("names each part by its material, and by its node or else its mesh", function()
    local file, primitive, node = gltf.single()
    primitive.material = file:add("materials", { name = 'gr\\u00e4s \\ud83c\\udf3f\\n\\"' })
    node.name, file.meshes[1].name = "lawn", "patch"
    file:add("nodes", { mesh = 0 })
    file:add("nodes", { mesh = (file:mesh(gltf.TRIANGLE)) })
    local mesh = file:load()
    assert.same({ 'gr\195\164s \240\159\140\191\n"', "lawn" }, { mesh:part(1) })
    assert.equal("patch", (select(2, mesh:part(2))))
    assert.same({}, { mesh:part(3) })
  end)
end)

describe("a name that thud makes up for a bone or a clip", function()
  it("is never one that the file gives to another", function()
    local file = gltf.single()
    for i, name in ipairs { "", "a", "a", "a#2", "1", "1", "a", "a#2" } do
      local node = file:add("nodes", { name = name, translation = { i, 0, 0 } })
      file:clip(name, { node, "translation", { 0 }, { i, 1, 0 } })
    end
    local mesh = file:load()
    local names = { "1#3", "a", "a#3", "a#2", "1", "1#2", "a#4", "a#2#2" }
    assert.same(names, (mesh:bones()))
    for i, name in ipairs(names) do
      assert.equal(name, mesh:clips()[i].name)
      check.all_near({ i, 1, 0 }, { mesh:animate(name, 0):bone(name) })
    end
  end)
end)

describe("a glTF primitive", function()
  it("may be a strip or a fan", function()
    local file, primitive = gltf.single(QUAD)
    primitive.mode = 5
    has_triangles({ gltf.TRIANGLE, { 1, 0, 0, 1, 1, 0, 0, 1, 0 } }, file:load())
    primitive.mode, primitive.indices = 6, file:accessor("SCALAR", { 0, 1, 3, 2 }, gltf.U8)
    has_triangles({ { 1, 0, 0, 1, 1, 0, 0, 0, 0 }, { 1, 1, 0, 0, 1, 0, 0, 0, 0 } }, file:load())
  end)

  it("takes indices of each size, and keeps only the vertices that they use", function()
    for _, component in ipairs { gltf.U8, gltf.U16, gltf.U32 } do
      local file, primitive = gltf.single(QUAD)
      primitive.indices = file:accessor("SCALAR", { 3, 2, 0 }, component)
      local mesh = file:load()
      has_triangles({ { 1, 1, 0, 0, 1, 0, 0, 0, 0 } }, mesh)
      assert.equal(3, mesh.vertex_count)
    end
  end)

  it("is skipped if it is points or lines, or has no positions", function()
    local file, primitive = gltf.single()
    for mode = 0, 3 do
      table.insert(file.meshes[1].primitives, { attributes = primitive.attributes, mode = mode })
    end
    table.insert(file.meshes[1].primitives, { attributes = { NORMAL = 0 } })
    has_triangles({ gltf.TRIANGLE }, file:load())
  end)

  it("reads interleaved vertices", function()
    local file = gltf.single()
    local view = file:view(gltf.pack { 9, 1, 2, 3, 9, 9, 4, 5, 6, 9, 9, 7, 8, 0 }, 20)
    file.accessors[1].bufferView, file.accessors[1].byteOffset = view, 4
    has_triangles({ { 1, 2, 3, 4, 5, 6, 7, 8, 0 } }, file:load())
  end)

  it("reads quantised positions, normalised or not", function()
    local ranges = { [gltf.I8] = { -128, 127 }, [gltf.U8] = { 0, 255 } }
    ranges[gltf.I16], ranges[gltf.U16] = { -32768, 32767 }, { 0, 65535 }
    for component, range in pairs(ranges) do
      local file, primitive = gltf.single()
      local low, high = range[1], range[2]
      local numbers = { low, 0, 0, high, 0, 0, 0, 51, 0 }
      primitive.attributes.POSITION = file:accessor("VEC3", numbers, component)
      file.extensionsRequired = { "KHR_mesh_quantization" }
      has_triangles({ numbers }, file:load())
      file.accessors[2].normalized = true
      has_triangles({ { low < 0 and -1 or 0, 0, 0, 1, 0, 0, 0, 51 / high, 0 } }, file:load())
    end
  end)

  it("reads a sparse accessor, over data or over zeros", function()
    local file = gltf.single()
    file.accessors[1].sparse = {
      count = 2,
      indices = { bufferView = file:view(gltf.pack({ 0, 2 }, gltf.U16)), componentType = gltf.U16 },
      values = { bufferView = file:view(gltf.pack { 9, 1, 2, 3, 4, 5, 6 }), byteOffset = 4 },
    }
    has_triangles({ { 1, 2, 3, 1, 0, 0, 4, 5, 6 } }, file:load())
    file.accessors[1].bufferView = nil
    has_triangles({ { 1, 2, 3, 0, 0, 0, 4, 5, 6 } }, file:load())
  end)

  it("stands at the morph weights of its node, or else of its mesh", function()
    local file, primitive, node = gltf.single()
    primitive.targets = { { POSITION = file:accessor("VEC3", { 0, 0, 4, 0, 0, 0, 0, 0, 0 }) } }
    has_triangles({ { 0, 0, 0 } }, file:load())
    file.meshes[1].weights = { 0.5 }
    has_triangles({ { 0, 0, 2 } }, file:load())
    node.weights = { -1 }
    has_triangles({ { 0, 0, -4 } }, file:load())
  end)
end)

describe("a glTF buffer", function()
  it("may be a side file, whose name has its percent escapes undone", function()
    local names = {
      ["my%20sph%C3%A8re.bin"] = "my sph\195\168re.bin",
      ["100% a.bin"] = "100% a.bin",
      ["./data/../data\\\\a.bin"] = "data/a.bin",
    }
    for uri, expected in pairs(names) do
      local file = gltf.single()
      file.buffers[1].uri = uri
      local function read_file(name)
        assert.equal(expected, name)
        return file:binary()
      end
      has_triangles({ gltf.TRIANGLE }, file:load { read_file = read_file })
    end
  end)

  it("is not read unless the geometry needs it, and nor are images", function()
    local file = gltf.single()
    file:add("buffers", { uri = "pictures.bin", byteLength = 100 })
    file:add("images", { uri = "absent.png" })
    has_triangles({ gltf.TRIANGLE }, file:load { read_file = error })
  end)

  it("may be a data URI of any media type, in base64 or in percent escapes", function()
    local file = gltf.single()
    local escaped = file:binary():gsub(".", function(byte)
      return ("%%%02x"):format(byte:byte())
    end)
    local base64 = gltf.base64(file:binary())
    for _, uri in ipairs {
      "data:application/gltf-buffer;base64," .. base64:gsub("/", "\\/"),
      "DATA:;BASE64," .. base64:gsub("....", "%0\\n"),
      "data:application/octet-stream," .. escaped,
    } do
      file.buffers[1].uri = uri
      has_triangles({ gltf.TRIANGLE }, file:load())
    end
  end)
end)

describe("glTF's JSON", function()
  local text = gltf.single():text()

  it("is read however an editor saved it", function()
    for _, saved in ipairs {
      "\239\187\191" .. text,
      "\r\n" .. text:gsub("\n", "\r\n\t") .. "\r\n",
      "\255\254" .. text:gsub(".", "%0\0"),
    } do
      has_triangles({ gltf.TRIANGLE }, assert(thud.decode(saved, "gltf")))
    end
  end)

  it("may escape keys, repeat them, and write whole numbers in any way", function()
    local odd = text:gsub('"count":3', '"count":6,"\\u0063ount":0.3e1,"sparse":null')
    has_triangles({ gltf.TRIANGLE }, assert(thud.decode(odd, "gltf")))
  end)

  it("may require extensions that only change how the model looks", function()
    local file = gltf.single()
    file.extensionsRequired =
      { "KHR_materials_unlit", "KHR_texture_basisu", "EXT_texture_webp", "KHR_lights_punctual" }
    file.extensionsUsed = { "ACME_anything" }
    has_triangles({ gltf.TRIANGLE }, file:load())
  end)
end)
