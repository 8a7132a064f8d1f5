---One line of progress on standard error, shown only if that is a terminal.
local shell = require "thud.cli.shell"

local progress = {}

local is_terminal ---@type boolean?
local shown = ""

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
    is_terminal = shell.is_stderr_a_terminal()
  end
  if is_terminal then
    replace_line(fraction and ("%s %d%%"):format(task, math.floor(fraction * 100)) or task .. "...")
  end
end

function progress.clear()
  replace_line ""
end

return progress
