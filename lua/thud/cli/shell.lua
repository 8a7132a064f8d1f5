---Asks the shell what Lua cannot tell. That of Windows cannot tell either.
local shell = {}

---@param condition string The arguments of `test`.
---@return boolean
local function holds(condition)
  local result = package.config:sub(1, 1) == "/" and os.execute("test " .. condition)
  return result == true or result == 0
end

---@param word string
---@return string
local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@return boolean
function shell.is_stderr_a_terminal()
  return holds "-t 2"
end

---@param a string
---@param b string
---@return boolean
function shell.is_same_file(a, b)
  return a == b or holds(quoted(a) .. " -ef " .. quoted(b))
end

return shell
