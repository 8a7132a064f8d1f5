---What the batch methods share. They copy Lua's arrays for C, because a compiled loop reads a table
---many times sooner than the C API does.
local type, getmetatable = type, getmetatable

local lists = {}

---@param value any
---@return boolean
function lists.is_plain(value)
  return type(value) == "table" and type(getmetatable(value)) == "nil"
end

---Lends out one set of buffers, which grows with the batches.
---@param make fun(room: integer): table
---@return fun(count: number): table take
---@return fun(buffers: table) give_back
function lists.lender(make)
  local spare

  local function take(count)
    -- A call takes them away, in case a finaliser makes another call meanwhile.
    local buffers = spare
    spare = nil
    if not buffers or buffers.room < count then
      local room = math.ceil(count * 1.25)
      buffers = make(room)
      buffers.room = room
    end
    return buffers
  end

  local function give_back(buffers)
    spare = buffers
  end

  return take, give_back
end

return lists
