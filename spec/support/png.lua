-- Writes PNG images of every kind, uncompressed.
local bytes = require "spec.support.bytes"

local png = { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6 }

-- The first column and row of each pass, and its steps.
local WHOLE = { { 0, 0, 1, 1 } }
local ADAM7 = {
  { 0, 0, 8, 8 },
  { 4, 0, 8, 8 },
  { 0, 4, 4, 8 },
  { 2, 0, 4, 4 },
  { 0, 2, 2, 4 },
  { 1, 0, 2, 2 },
  { 0, 1, 1, 2 },
}

function png.chunk(tag, content)
  return bytes.big(#content, 4) .. tag .. content .. bytes.big(bytes.crc32(tag .. content), 4)
end

local function stored(data)
  local low, high = 1, 0
  for i = 1, #data do
    low = (low + data:byte(i)) % 65521
    high = (high + low) % 65521
  end
  return "\120\1\1" .. bytes.u16(#data, 0xFFFF - #data) .. data .. bytes.big(high * 65536 + low, 4)
end

local function pack_row(values, depth)
  local row, size = "\0", math.max(depth, 8)
  for first = 1, #values, size / depth do
    local packed = 0
    for i = first, first + size / depth - 1 do
      packed = packed * 2 ^ depth + (values[i] or 0)
    end
    row = row .. bytes.big(packed, size / 8)
  end
  return row
end

-- `image` has width, height, depth and kind; `pixel(column, row)`, which counts from 0 and gives
-- the channels; and may have `interlaced` and further `chunks`.
function png.encode(image)
  local data = ""
  for _, pass in ipairs(image.pixel and (image.interlaced and ADAM7 or WHOLE) or {}) do
    for row = pass[2], image.height - 1, pass[4] do
      local values = {}
      for column = pass[1], image.width - 1, pass[3] do
        for _, value in ipairs { image.pixel(column, row) } do
          values[#values + 1] = value
        end
      end
      data = data .. (#values > 0 and pack_row(values, image.depth) or "")
    end
  end
  local header = bytes.big(image.width, 4)
    .. bytes.big(image.height, 4)
    .. string.char(image.depth, image.kind, 0, 0, image.interlaced and 1 or 0)
  return "\137PNG\r\n\26\n"
    .. png.chunk("IHDR", header)
    .. (image.chunks or "")
    .. png.chunk("IDAT", stored(data))
    .. png.chunk("IEND", "")
end

return png
