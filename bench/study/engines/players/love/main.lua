-- LÖVE 11. It has no JSON reader, but this JSON differs from a Lua table only in its punctuation.
local function read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("*a")
  file:close()
  return content
end

local function draw_one(draw)
  love.graphics.setBlendMode(draw.additive and "add" or "alpha")
  love.graphics.setColor(love.math.colorFromBytes(draw.color[1], draw.color[2], draw.color[3], draw.alpha))
  if not draw.picture then
    return love.graphics.rectangle("fill", draw.x, draw.y, draw.width, draw.height)
  end
  local image = love.graphics.newImage(love.filesystem.newFileData(read(draw.picture), "picture.png"))
  local left, top, width, height = unpack(draw.rect)
  love.graphics.draw(image, love.graphics.newQuad(left, top, width, height, image:getDimensions()),
    draw.x + draw.width / 2, draw.y + draw.height / 2, math.rad(draw.degrees),
    draw.width / width, draw.height / height, width / 2, height / 2)
end

function love.errorhandler(message)
  print(message)
  os.exit(1)
end

function love.load(arguments)
  local text = read(arguments[1]):gsub("%[", "{"):gsub("%]", "}"):gsub('"(%w+)":', "%1 ="):gsub("= null", "= nil")
  for _, frame in ipairs(assert(loadstring("return " .. text))()) do
    local canvas = love.graphics.newCanvas(unpack(frame.size))
    canvas:renderTo(function()
      love.graphics.clear(love.math.colorFromBytes(frame.background))
      for _, draw in ipairs(frame.draws) do draw_one(draw) end
    end)
    local file = assert(io.open(frame.output, "wb"))
    file:write(canvas:newImageData():encode("png"):getString())
    file:close()
  end
  love.event.quit()
end
