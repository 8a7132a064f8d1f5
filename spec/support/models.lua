-- Real models by other people. They are not part of the project: THUD_MODELS names their folder.
local models = {}

-- Where Debian's assimp-testmodels puts some more.
models.ASSIMP_FOLDER = "/usr/share/assimp/models/"

local folder = os.getenv("THUD_MODELS")

models.available = folder ~= nil and folder ~= ""

function models.path(name)
  return folder .. "/" .. name
end

-- Use as `local it_with_models = models.it(it, pending)`.
function models.it(it, pending)
  return models.available and it or pending
end

return models
