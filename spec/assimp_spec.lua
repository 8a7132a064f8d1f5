local check = require "spec.support.check"
local files = require "spec.support.files"
local gltf = require "spec.support.gltf"
local thud = require "thud"

local refused = gltf.refused

-- Where Debian's assimp-testmodels puts its files.
local SAMPLES = "/usr/share/assimp/models/"

local has_assimp = pcall(require, "thud.assimp")
local it_with_assimp = has_assimp and it or pending
local it_with_samples = has_assimp and thud.load(SAMPLES .. "STL/triangle.stl") and it or pending

local function has_bounds(expected, shape, tolerance)
  check.all_near(expected, files.bounds(shape), tolerance or 1e-5, "bound")
end

local X = ([[
xof 0303txt 0032
AnimTicksPerSecond { 100; }
Frame hip { FrameTransformMatrix { IDENTITY } }
Frame body {
  Mesh {
    3; 0;0;1;, 1;0;1;, 0;1;1;;
    1; 3;0,1,2;;
    SkinWeights { "hip"; 1; 2; 1.0; IDENTITY }
    SkinWeights { "lost"; 1; 1; 1.0; IDENTITY }
  }
}
AnimationSet rise { Animation { { hip } AnimationKey { 2; 2; 0;3;0, 0, 0;;, 200;3;0, 4, 0;;; } } }
]]):gsub("IDENTITY", "1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1;;")

local COLLADA = [[
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9"> 0 0 0 2 0 0 0 4 6 </float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p> 0 1 2 </p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node id="n" name="ramp"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>]]

local COLLADA_CLIP = [[
<library_animations><animation id="slide">
<source id="in"><float_array id="i" count="2">0 2</float_array><technique_common>
<accessor source="#i" count="2"><param name="TIME" type="float"/></accessor>
</technique_common></source>
<source id="out"><float_array id="o" count="2">0 8</float_array><technique_common>
<accessor source="#o" count="2"><param name="X" type="float"/></accessor>
</technique_common></source>
<sampler id="k"><input semantic="INPUT" source="#in"/><input semantic="OUTPUT" source="#out"/>
</sampler><channel source="#k" target="m/t.X"/></animation></library_animations>]]

-- In inches, with Z up. The door stands at x = 100, is pre-rotated a quarter about Z, as the joints
-- of most characters are, and turns another quarter in two seconds.
local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",2.54
    P: "TimeMode", "enum", "", "",11
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,100,0,0,0,0,200
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::door", "Mesh" {
    Properties70: {
      P: "PreRotation", "Vector3D", "Vector", "",0,0,90
      P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
    }
  }
  AnimationStack: 3, "AnimStack::open", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",92372316000
    }
  }
  AnimationLayer: 4, "AnimLayer::", "" {
  }
  AnimationCurveNode: 5, "AnimCurveNode::R", "" {
  }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,92372316000
    }
    KeyValueFloat: *2 {
      a: 0,90
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,2, "Lcl Rotation"
  C: "OP",6,5, "d|Z"
}
]]

-- A shape that raises the door's top by 100, and links that have the clip take it from 0% to 90%.
local FBX_SHAPE = [[
  Geometry: 7, "Geometry::tall", "Shape" {
    Indexes: *1 {
      a: 2
    }
    Vertices: *3 {
      a: 0,0,100
    }
    Normals: *3 {
      a: 0,0,0
    }
  }
  Deformer: 8, "Deformer::", "BlendShape" {
  }
  Deformer: 9, "SubDeformer::tall", "BlendShapeChannel" {
  }
]]
local FBX_SHAPE_LINKS = [[
  C: "OO",8,1
  C: "OO",9,8
  C: "OO",7,9
  C: "OP",5,9, "DeformPercent"
  C: "OP",6,5, "d|DeformPercent"
}
]]

-- The quad from (0, 0) to (1, 2), with joints and weights, as Draco 1.5.5 packs it. The corner at
-- (1, 2) follows the second joint, and the one at (0, 2) half follows it.
local PACKED_QUAD = table.concat {
  "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/ARED/wAAAAAAAQAAAQAJAwAAAAEEAgQAAQEBBAkEAAIAAAAAAAAA",
  "AAAAAAAAAACAPwAAAEAAAAAAAAAAAAAAAEAAAAAAAACAPwAAAAAAAAAAAQEBAAIDAUABABATAAAAAAEAAAAAAIA/",
  "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAD8AAAA/AAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAA",
}

local function draco_quad()
  local file = gltf.new()
  file.buffers[1] = { byteLength = 192, uri = "data:;base64," .. PACKED_QUAD }
  file.bufferViews = { { buffer = 0, byteLength = 192 } }
  file.accessors = {
    { type = "VEC3", componentType = gltf.F32, count = 4 },
    { type = "VEC4", componentType = gltf.U8, count = 4 },
    { type = "VEC4", componentType = gltf.F32, count = 4 },
    { type = "SCALAR", componentType = gltf.U32, count = 6 },
  }
  local attributes = { POSITION = 0, JOINTS_0 = 1, WEIGHTS_0 = 2 }
  local extensions = { KHR_draco_mesh_compression = { bufferView = 0, attributes = attributes } }
  file.meshes =
    { { primitives = { { attributes = attributes, indices = 3, extensions = extensions } } } }
  file.nodes = { { mesh = 0, skin = 0 }, { name = "a" }, { name = "a", translation = { 0, 0, 4 } } }
  file.skins = { { joints = { 1, 2 } } }
  file.extensionsRequired = { "KHR_draco_mesh_compression" }
  return file
end

describe("through Assimp,", function()
  it_with_assimp("a .x file is made right-handed, and keeps its skin and clips", function()
    local mesh = assert(thud.decode(X, "x"))
    has_bounds({ 0, 0, -1, 1, 1, -1 }, mesh)
    assert.same({ { name = "rise", duration = 2 } }, (mesh:clips()))
    has_bounds({ 0, 0, -1, 1, 3, -1 }, mesh:animate("rise", 1))
    assert.equal("hip", mesh:bone_of(1))
  end)

  it_with_assimp("a Collada file comes in metres with Y up, from UTF-8 or UTF-16", function()
    for _, text in ipairs { COLLADA, "\255\254" .. COLLADA:gsub(".", "%0\0") } do
      local mesh = assert(thud.decode(text, "DAE"))
      has_bounds({ 0, 0, -2, 1, 3, 0 }, mesh)
      assert.same({ nil, "ramp" }, { mesh:part(1) })
    end
  end)

  it_with_assimp("a Collada clip moves the right one of two nodes that share a name", function()
    local twin = '<node id="m" name="ramp"><translate sid="t">0 0 0</translate>'
      .. '<instance_geometry url="#g"/></node>%0'
    local text = COLLADA:gsub("</visual_scene>", twin):gsub("<scene>", COLLADA_CLIP .. "%0")
    local mesh = assert(thud.decode(text, "dae")):animate(1, 1)
    check.near(0, (mesh:triangle(1)), 1e-6)
    check.near(2, (mesh:triangle(2)), 1e-6)
    assert.same({ "m" }, (mesh:bones()))
  end)

  it_with_assimp("an FBX file comes in metres with Y up, and turns about its pivots", function()
    local mesh = assert(thud.decode(FBX, "fbx", { scale = 1 / 2.54 }))
    has_bounds({ 1, 0, -1, 1, 2, 0 }, mesh)
    assert.same({ "door" }, (mesh:bones()))
    check.near(2, mesh:clips()[1].duration, 1e-6)
    has_bounds({ 1, 0, -1, 1, 2, 0 }, mesh:animate("open", 0))
    has_bounds({ 0, 0, 0, 1, 2, 0 }, mesh:animate("open", 2))

    local pivot = 'P: "RotationPivot", "Vector3D", "Vector", "",100,0,0\n%0'
    mesh = assert(thud.decode(FBX:gsub('P: "PreRotation"', pivot), "fbx", { scale = 1 / 2.54 }))
    assert.same({ "door" }, (mesh:bones()))
    has_bounds({ 2, 0, 0, 2, 2, 1 }, mesh:animate("open", 0))
    has_bounds({ 2, 0, 0, 3, 2, 0 }, mesh:animate("open", 2))
  end)

  it_with_assimp("an FBX clip weighs blend shapes", function()
    local text = FBX:gsub("Objects: {\n", "%0" .. FBX_SHAPE)
      :gsub('  C: "OP",5,2.*', FBX_SHAPE_LINKS)
    local mesh = assert(thud.decode(text, "fbx", { scale = 1 / 2.54 }))
    has_bounds({ 1, 0, -1, 1, 2, 0 }, mesh)
    has_bounds({ 1, 0, -1, 1, 2.45, 0 }, mesh:animate("open", 1))
  end)

  it_with_assimp("a Draco mesh keeps its skin, though its joints share a name", function()
    local mesh = draco_quad():load()
    assert.equal(2, mesh.triangle_count)
    check.near(8, mesh:raycast(0.5, 1, 10, 0, 0, -1), 1e-5)
    check.near(7.25, mesh:raycast(0.5, 1.75, 10, 0, 0, -1), 1e-5)
  end)

  it_with_assimp("Draco data must match its accessors", function()
    local file = draco_quad()
    file.accessors[4].count = 9
    refused("meshes[0]: ", file)
    file = draco_quad()
    file.bufferViews[1].byteLength = 100
    refused("meshes[0]: Assimp cannot read it", file)
  end)

  it_with_assimp("a file of another kind is refused, not guessed at", function()
    local other = "ply\nformat ascii 1.0\nelement vertex 3\n"
    refused("not an FBX file", " " .. other, "fbx")
    refused("not a DirectX file", COLLADA, "x")
    refused("not a Collada file", X, "dae")
  end)

  it_with_assimp("a text file that is cut short is refused", function()
    refused("cut short", X:sub(1, -4), "x")
    refused("cut short", FBX:sub(1, -4), "fbx")
    refused("cut short", FBX:match "^.*}\nConn", "fbx")
    refused("cut short", COLLADA:sub(1, -11), "dae")
  end)

  it_with_assimp("a file that crashes Assimp leaves the host running", function()
    local deep = COLLADA:gsub("</node>", ("<node>"):rep(200000) .. ("</node>"):rep(200001))
    refused("Assimp crashed on it", deep, "dae")
    assert.equal(1, assert(thud.decode(COLLADA, "dae")).triangle_count)
  end)

  it_with_samples("sample files load whole, and not when cut short", function()
    for name, triangles in pairs {
      ["FBX/huesitos.fbx"] = 120,
      ["X/test_cube_binary.x"] = 12,
      ["X/test_cube_compressed.x"] = 12,
      ["Collada/library_animation_clips.dae"] = 52,
    } do
      local bytes = files.read(SAMPLES .. name)
      assert.equal(triangles, assert(thud.load(SAMPLES .. name)).triangle_count)
      for tenths = 1, 9, 2 do
        refused("cut short", bytes:sub(1, math.floor(#bytes * tenths / 10)), name)
      end
    end
  end)

  it_with_samples("a skinned sample returns to its rest pose in its bind clip", function()
    local mesh = assert(thud.load(SAMPLES .. "X/Testwuson.X"))
    local rest = files.bounds(mesh)
    assert.is_true(files.bounds(mesh:animate("Wuson_Run", 0))[3] > rest[3] + 0.3)
    has_bounds(rest, mesh:animate("Wuson_Bind", 0), 1e-3)
  end)

  it_with_samples("a Draco sample has the bounds of the plain one", function()
    local plain = thud.load(SAMPLES .. "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb")
    local packed = assert(thud.load(SAMPLES .. "glTF2/draco/2CylinderEngine.gltf"))
    has_bounds(files.bounds(plain), packed, 0.1)
  end)
end)

describe("without Assimp,", function()
  local loaded = package.loaded["thud.assimp"]
  setup(function()
    package.loaded["thud.assimp"], package.preload["thud.assimp"] = nil, error
  end)
  teardown(function()
    package.loaded["thud.assimp"], package.preload["thud.assimp"] = loaded, nil
  end)

  it("the message says what to install", function()
    refused("install Assimp", X, "x")
    refused("install Assimp", draco_quad())
    refused("KHR_draco_mesh_compression", draco_quad())
  end)

  it("a Draco file that also has its plain vertices loads", function()
    local file, primitive = gltf.single()
    primitive.extensions = draco_quad().meshes[1].primitives[1].extensions
    assert.equal(1, file:load().triangle_count)
  end)
end)
