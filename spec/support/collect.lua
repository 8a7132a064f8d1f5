-- Frees all garbage. An object with a finaliser, and what it refers to, outlives the first cycle.
return function()
  collectgarbage()
  collectgarbage()
end
