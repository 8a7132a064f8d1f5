---One line of progress on standard error, shown only if that is a terminal.
local progress = {}

local is_terminal ---@type boolean?
local shown = ""

---Lua cannot tell, so this asks the shell. That of Windows cannot tell either.
---@return boolean
local function detect_terminal()
  local result = package.config:sub(1, 1) == "/" and os.execute "test -t 2"
  return result == true or result == 0
end

---@param line string
local function replace_line(line)
  if line ~= shown then
    io.stderr:write("\r", (" "):rep(#shown), "\r", line)
    shown = line
  end
end

---@param task string
---@param fraction number? How much of it is done.
function progress.show(task, fraction)
  if is_terminal == nil then
    is_terminal = detect_terminal()
  end
  if is_terminal then
    replace_line(fraction and ("%s %d%%"):format(task, math.floor(fraction * 100)) or task .. "...")
  end
end

function progress.clear()
  replace_line ""
end

return progress
