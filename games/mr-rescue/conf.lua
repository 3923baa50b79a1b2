function love.conf(t)
  t.identity = "mrrescue"
  t.window.width, t.window.height = 256, 200
  for _, unused in ipairs({ "audio", "sound", "joystick", "mouse", "physics", "touch", "video" }) do
    t.modules[unused] = false
  end
end
