-- Runs the game from its archive, a frame for each of the page's. `main.js` describes the line that goes each way.

local UPDATES_IN_A_FRAME = 4
local KEYS = { "left", "right", "up", "down", "s", "d", "a" }

-- Whatever is asked of this does nothing, and gives it again.
local silence = {}
setmetatable(silence, { __index = function() return silence end, __call = function() return silence end })
love.audio, package.loaded.slam = silence, true
love.joystick = { getJoysticks = function() return {} end }

love.filesystem.mount(love.filesystem.newFileData("game.zip"), "")
love.filesystem.load("main.lua")()
default_config.scale = 1
setMode = function() end

local held, episode = {}, "0"
love.keyboard.isDown = function(key) return held[key] end

local function start(seed, building)
  math.randomseed(seed)
  level, held = building, {}
  ingame.enter()
  ingame_state = INGAME_ACTIVE
end

local function is_lost()
  return player.state == PS_DEAD or ingame_state == INGAME_GAMEOVER or casualties >= max_casualties
end

-- The game's own loop lights each frame by the one before, where drawing has left these rounded places.
local function light()
  for _, figure in ipairs({ player, unpack(map.enemies) }) do
    figure.flx, figure.fly = math.floor(figure.x), math.floor(figure.y)
  end
  updateLightmap()
end

local function play(switches)
  for index, key in ipairs(KEYS) do
    local switch = switches:sub(index, index)
    held[key] = switch ~= "0"
    if switch == "2" then love.keypressed(key) end
  end
  for _ = 1, UPDATES_IN_A_FRAME do
    if ingame_state == INGAME_PRESCREEN then love.keypressed("return") end
    love.update(1 / 60)
  end
  if map.type == MT_NORMAL then light() end
  love.graphics.clear()
  ingame.draw()
  love.graphics.present()
end

function love.run()
  love.load()
  print("ready")
  return function()
    local file = io.open("/orders")
    local number, seed, building, switches = file:read("*a"):match("(%d+) (%d+) (%d+) (%d+)")
    file:close()
    if number == "0" then return end
    if number ~= episode then
      episode = number
      start(tonumber(seed), tonumber(building))
    end
    play(switches)
    print("state", score, is_lost(), ingame_state == INGAME_WON, section, saved, casualties)
  end
end
