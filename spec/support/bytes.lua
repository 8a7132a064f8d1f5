-- Builds binary files on every Lua: 5.1 has neither string.pack nor bitwise operators.
local bytes = {}

function bytes.little(value, size)
  local digits = {}
  for i = 1, size do
    digits[i] = string.char(math.floor(value / 256 ^ (i - 1)) % 256)
  end
  return table.concat(digits)
end

function bytes.big(value, size)
  return bytes.little(value, size):reverse()
end

-- An IEEE 754 number, rounded toward zero. It must not be subnormal.
local function float(value, size, fraction_bits)
  local bias = 2 ^ (size * 8 - fraction_bits - 2) - 1
  local magnitude, exponent, fraction = math.abs(value), -bias, 0
  if value ~= value or magnitude == math.huge then
    exponent, fraction = bias + 1, value ~= value and 0.5 or 0
  elseif magnitude > 0 then
    exponent = math.floor(math.log(magnitude) / math.log(2)) - 1
    while 2 ^ (exponent + 1) <= magnitude do
      exponent = exponent + 1
    end
    fraction = magnitude / 2 ^ exponent - 1
  end
  local low_bits = size * 8 - 16
  local digits, top = math.floor(fraction * 2 ^ fraction_bits), 2 ^ (fraction_bits - low_bits)
  local high = (value < 0 and 0x8000 or 0)
    + (exponent + bias) * top
    + math.floor(digits / 2 ^ low_bits)
  return bytes.little(digits, size - 2) .. bytes.little(high, 2)
end

-- Makes a function that packs all of its arguments.
local function packer(pack, size, fraction_bits)
  return function(...)
    local pieces = { ... }
    for i, value in ipairs(pieces) do
      pieces[i] = pack(value, size, fraction_bits)
    end
    return table.concat(pieces)
  end
end

bytes.u16 = packer(bytes.little, 2)
bytes.u32 = packer(bytes.little, 4)
bytes.f32 = packer(float, 4, 23)
bytes.f64 = packer(float, 8, 52)

local nibble_xor = {}
for a = 0, 15 do
  for b = 0, 15 do
    local result = 0
    for _, bit in ipairs { 1, 2, 4, 8 } do
      result = result + ((a % (2 * bit) >= bit) ~= (b % (2 * bit) >= bit) and bit or 0)
    end
    nibble_xor[a * 16 + b] = result
  end
end

local function xor(a, b)
  local result, place = 0, 1
  while a > 0 or b > 0 do
    result = result + nibble_xor[a % 16 * 16 + b % 16] * place
    a, b, place = math.floor(a / 16), math.floor(b / 16), place * 16
  end
  return result
end

local crc_table = {}
for i = 0, 255 do
  local crc = i
  for _ = 1, 8 do
    crc = xor(math.floor(crc / 2), crc % 2 * 0xEDB88320)
  end
  crc_table[i] = crc
end

function bytes.crc32(text)
  local crc = 0xFFFFFFFF
  for i = 1, #text do
    crc = xor(math.floor(crc / 256), crc_table[xor(crc % 256, text:byte(i))])
  end
  return 0xFFFFFFFF - crc
end

return bytes
