function love.conf(settings)
  settings.window.width, settings.window.height = 200, 100
  settings.modules.audio, settings.modules.sound = false, false
end
