local bytes = require "spec.support.bytes"
local check = require "spec.support.check"
local files = require "spec.support.files"
local models = require "spec.support.models"
local png = require "spec.support.png"
local thud = require "thud"

local decode = thud.heightfield.decode

-- No two neighbours are alike, and it is not symmetrical.
local function sample(column, row, depth)
  return (column * 7919 + row * 15013 + 1) % 2 ^ depth
end

local function check_samples(field, columns, rows, depth)
  assert.same({ columns, rows }, { field.columns, field.rows })
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      check.near(sample(column, row, depth) / (2 ^ depth - 1), field:height_at(column, row), 1e-7)
    end
  end
end

local function raw(columns, rows, depth, pack)
  local samples = {}
  for i = 0, columns * rows - 1 do
    samples[i + 1] = (pack or bytes.little)(
      sample(i % columns, math.floor(i / columns), depth),
      depth / 8
    )
  end
  return table.concat(samples)
end

describe("a RAW height map", function()
  it("is a square of 8 or 16 bits, as its size tells", function()
    check_samples(decode(raw(5, 5, 8), "raw"), 5, 5, 8)
    check_samples(decode(raw(5, 5, 16), "RAW"), 5, 5, 16)
    check_samples(decode(raw(4, 4, 16), "raw", { columns = 4 }), 4, 4, 16)
  end)

  it("may be oblong or big-endian", function()
    check_samples(decode(raw(8, 4, 16), "raw", { columns = 8, rows = 4 }), 8, 4, 16)
    check_samples(decode(raw(5, 3, 8), "raw", { columns = 5 }), 5, 3, 8)
    check_samples(decode(raw(5, 3, 16), "raw", { rows = 3, bits = 16 }), 5, 3, 16)
    check_samples(decode(raw(5, 3, 16), "r16", { columns = 5 }), 5, 3, 16)
    check_samples(decode(raw(3, 3, 16, bytes.big), "r16", { endian = "big" }), 3, 3, 16)
  end)

  it("takes a spacing and a height scale, as a .thud one does", function()
    local field = decode("\0\0\0\255", "r8", { spacing = 3, height_scale = 20 })
    assert.same({ 0, 0, 0, 3, 20, 3 }, files.bounds(field))
    assert.same(
      { 0, 0, 0, 3, 7, 3 },
      files.bounds(decode(field:encode(), "thud", { height_scale = 7 }))
    )
    assert.same(
      { 0, 0, 0, 1, 20, 1 },
      files.bounds(decode(field:encode(), "thud", { spacing = 1 }))
    )
  end)

  it("is refused if it is ambiguous or does not fit", function()
    local text =
      "ambiguous: it could be 5 by 6 samples of 8 bits, or 5 by 3 of 16; give the option bits"
    files.refused(text, decode(raw(5, 3, 16), "raw", { columns = 5 }))
    files.refused("cut short, or not square", decode(raw(5, 5, 16):sub(3), "raw"))
    files.refused("cut short, or not square", decode(raw(4, 4, 8), "r16"))
    files.refused("do not fit the options", decode(raw(5, 3, 8), "raw", { columns = 5, rows = 4 }))
    files.refused("cut short, or not square", decode("x", "raw"))
    files.refused(
      "its width or a height beyond 1e12",
      decode(raw(3, 3, 8), "raw", { spacing = 1e12 })
    )
    files.refused("not a .raw file: it is a PNG image", decode("\137PNG\r\n\26\n\0", "raw"))
    files.refused("not a height map", decode("v 0 0 0", "obj"))
    files.refused("it holds a mesh", thud.heightfield.load "spec/fixtures/v1_parts.thud")
  end)

  it("raises for a wrong option", function()
    check.raises("bits: must be 8 or 16, got 12", decode, "", "raw", { bits = 12 })
    check.raises("columns: must be a whole number from 2", decode, "", "raw", { columns = 1 })
    check.raises("spacing: must be positive", decode, "", "raw", { spacing = 0 })
    check.raises("rows: is only for RAW files", decode, "", "png", { rows = 2 })
  end)
end)

describe("a PNG height map", function()
  local has_png = pcall(require, "thud.png")
  local it_with_png = has_png and it or pending

  local function image(kind, depth, width, height, interlaced)
    local palette = ""
    for i = 0, kind == png.PALETTE and 2 ^ depth - 1 or -1 do
      palette = palette .. bytes.big(255 - i * 255 / (2 ^ depth - 1), 1):rep(3)
    end
    local gamma = png.chunk("gAMA", bytes.big(20000, 4))
    return png.encode {
      kind = kind,
      depth = depth,
      width = width,
      height = height,
      interlaced = interlaced,
      chunks = gamma
        .. (palette ~= "" and png.chunk("PLTE", palette) .. png.chunk("tRNS", "\0\9") or ""),
      pixel = function(column, row)
        local grey = sample(column, row, depth)
        local channels = {
          [png.GREY] = { grey },
          [png.GREY_ALPHA] = { grey, 9 },
          [png.RGB] = { grey, grey, grey },
          [png.RGBA] = { grey, grey, grey, 9 },
          [png.PALETTE] = { 2 ^ depth - 1 - grey },
        }
        return (table.unpack or unpack)(channels[kind])
      end,
    }
  end

  for _, case in ipairs {
    { "GREY", { 1, 2, 4, 8, 16 } },
    { "GREY_ALPHA", { 8, 16 } },
    { "RGB", { 8, 16 } },
    { "RGBA", { 8, 16 } },
    { "PALETTE", { 1, 4, 8 } },
  } do
    it_with_png(
      "may be " .. case[1] .. ", whatever its depth, interlacing, gamma and alpha",
      function()
        for _, depth in ipairs(case[2]) do
          check_samples(assert(decode(image(png[case[1]], depth, 5, 3), "png")), 5, 3, depth)
          check_samples(
            assert(decode(image(png[case[1]], depth, 9, 10, true), "png")),
            9,
            10,
            depth
          )
          check_samples(assert(decode(image(png[case[1]], depth, 2, 2, true), "png")), 2, 2, depth)
        end
      end
    )
  end

  it_with_png("takes the mean of unequal colours", function()
    local function pixel()
      return 30, 60, 0
    end
    local file = png.encode { kind = png.RGB, depth = 8, width = 2, height = 2, pixel = pixel }
    check.near(30, decode(file, "png", { height_scale = 255 }):height_at(0, 0), 1e-5)
  end)

  it_with_png("is refused if it is cut short, damaged or too large", function()
    local whole = image(png.GREY, 8, 5, 3)
    for length = 1, #whole - 1 do
      files.refused("cut short", decode(whole:sub(1, length), "png"))
    end
    files.refused("a damaged PNG image", decode(whole:sub(1, -25) .. "?" .. whole:sub(-23), "png"))
    files.refused("not a PNG image", decode("plain words", "png"))
    local function blank(side)
      return png.encode { kind = png.GREY, depth = 8, width = side, height = side }
    end
    files.refused("too many samples: the limit is", decode(blank(20000), "png"))
    files.refused("too small to hold 16000 by 16000 pixels", decode(blank(16000), "png"))
    files.refused("at least 2 by 2 samples", decode(blank(1), "png"))
  end)

  models.it(it_with_png, pending)("may come from another program", function()
    local field = assert(thud.heightfield.load(models.path "heightmaps/gazebo_bowl.png"))
    assert.same({ 129, 129 }, { field.columns, field.rows })
    field = assert(thud.heightfield.load(models.path "heightmaps/raylib_heightmap.png"))
    assert.same({ 128, 128 }, { field.columns, field.rows })
  end)

  it("says what to install if the module is missing", function()
    local module, cpath = package.loaded["thud.png"], package.cpath
    package.loaded["thud.png"], package.cpath = nil, ""
    local field, message = decode(image(png.GREY, 8, 2, 2), "png")
    package.loaded["thud.png"], package.cpath = module, cpath
    files.refused("install libpng", field, message)
  end)
end)
