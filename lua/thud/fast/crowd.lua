---Copies a list of items and their flat array of numbers for C. A compiled loop reads a table many
---times sooner than the C API does.
local type, getmetatable = type, getmetatable

-- A longer list is left to the C method, so that the buffers which are kept stay modest.
local MOST_ITEMS = 1000000

---@param value any
---@return boolean
local function is_plain_table(value)
  return type(value) == "table" and type(getmetatable(value)) == "nil"
end

---@return boolean is_whole False at an entry that the C method should complain of.
local function copy(buffers, id_of, items, numbers, count)
  local ids, xyz = buffers.ids, buffers.xyz
  for i = 1, count do
    local id, x, y, z = id_of[items[i]], numbers[3 * i - 2], numbers[3 * i - 1], numbers[3 * i]
    if not (id and type(x) == "number" and type(y) == "number" and type(z) == "number") then
      return false
    end
    ids[i - 1], xyz[3 * i - 3], xyz[3 * i - 2], xyz[3 * i - 1] = id, x, y, z
  end
  return true
end

---@param ffi any
---@return fun(c_call: function, world: any, id_of: table, items: any, numbers: any): integer|false
return function(ffi)
  local spare

  local function take_buffers(count)
    -- A call takes them away, in case a finaliser makes another call meanwhile.
    local buffers = spare
    spare = nil
    if buffers and buffers.room >= count then
      return buffers
    end
    local room = count + math.ceil(count / 4)
    return { room = room, ids = ffi.new("uint32_t[?]", room), xyz = ffi.new("double[?]", 3 * room) }
  end

  return function(c_call, world, id_of, items, numbers)
    local count = is_plain_table(items) and is_plain_table(numbers) and #items or 0
    if count == 0 or count > MOST_ITEMS or #numbers ~= 3 * count then
      return false
    end
    local buffers = take_buffers(count)
    local outcome = copy(buffers, id_of, items, numbers, count)
      and c_call(world, buffers.ids, buffers.xyz, count)
    spare = buffers
    return outcome
  end
end
