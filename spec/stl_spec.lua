local bytes = require "spec.support.bytes"
local files = require "spec.support.files"
local thud = require "thud"

local WEDGE = { { 0, 0, 0, 1250.5, 0, 0, 0, 0, 3 }, { 0, 0, 0, 0, 0, 3, 0, -1.5, 0 } }

local function binary(comment, triangles, count)
  local text = comment .. (" "):rep(80 - #comment) .. bytes.u32(count or #triangles)
  for _, triangle in ipairs(triangles) do
    text = text .. bytes.f32(0, 0, 0, (table.unpack or unpack)(triangle)) .. bytes.u16(0)
  end
  return text
end

local function check_wedge(text)
  local mesh = assert(thud.decode(text, "stl"))
  assert.same(WEDGE, files.triangles(mesh))
  assert.equal(4, mesh.vertex_count)
  return mesh
end

describe("an STL file", function()
  local ascii = files.read "spec/fixtures/wedge.stl"

  it("may be binary, even if its header starts with 'solid'", function()
    check_wedge(binary("made by hand", WEDGE))
    check_wedge(binary("solid Wedge\n facet normal", WEDGE))
    check_wedge(binary("", WEDGE) .. "\r\n")
  end)

  it("may be ASCII, as exporters and editors write it", function()
    assert.same({ nil, "Wedge" }, { check_wedge(ascii):part(2) })
    check_wedge(ascii:upper())
    check_wedge("\239\187\191" .. ascii:gsub("\n", "\r"))
    check_wedge((ascii:gsub("%.", ",")))
    check_wedge((ascii:gsub("normal [^\n]*", "normal nan -1.#IND nan")))
    check_wedge((ascii:gsub("endsolid Wedge", "end solid")))
    check_wedge("\255\254" .. ascii:gsub(".", "%0\0"))
  end)

  it("may hold several solids", function()
    local mesh =
      assert(thud.decode(ascii .. "solid\nendsolid\n" .. ascii:gsub("Wedge", "Top lid"), "stl"))
    assert.same({ 4, nil, "Top lid" }, { mesh.triangle_count, mesh:part(3) })
  end)

  it("is refused wherever it is cut short", function()
    local shortest = ascii:match "^.*endsolid"
    for _, whole in ipairs { binary("solid", WEDGE), binary("", WEDGE), shortest } do
      for length = #"solid", #whole - 1 do
        files.refused("cut short", thud.decode(whole:sub(1, length), "stl"))
      end
    end
  end)

  it("is refused with the cause", function()
    local function refused(text, contents)
      files.refused(text, thud.decode(contents, "a.stl"))
    end
    refused(
      "a.stl:6: expected 'vertex', but found 'endloop'",
      (ascii:gsub("vertex 1250[^\n]*\n", ""))
    )
    refused("a.stl:5: '12x' is not a number", (ascii:gsub("1250.5", "12x")))
    refused("a.stl:17: expected 'solid', but found 'more'", ascii .. "more\n")
    refused("not an STL file: it is text that starts with 'v'", "v 0 0 0\n")
    refused("a.stl: the file has no triangles", binary("", {}))
    refused(
      "facet 1 has a corner that is not a number",
      binary("", { { 0 / 0, 0, 0, 1, 0, 0, 0, 1, 0 } })
    )
    refused("promises 214748364834 bytes, but it has 184", binary("", WEDGE, 0xFFFFFFFF))
    refused("damaged, or not an STL file", binary("", WEDGE, 1))
  end)
end)
