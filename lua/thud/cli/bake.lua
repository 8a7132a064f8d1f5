---`thud bake`
local input = require "thud.cli.input"
local progress = require "thud.cli.progress"

---@type thud.cli.Command
return {
  name = "bake",
  summary = "Convert a file to .thud, which loads without Assimp or libpng",
  operands = { "IN", "OUT.thud" },
  options = input.with_options {},
  run = function(options, from, to)
    local shape, message = input.open(from, options)
    if not shape then
      return nil, message
    end
    progress.show "Writing"
    local saved, failure = shape:save(to)
    return saved and "", failure
  end,
}
