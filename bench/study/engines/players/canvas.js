// Draws one frame on a 2D canvas, for Skia and for Chromium.
/* exported drawFrame */
async function drawFrame(canvas, frame, loadImage) {
  const context = canvas.getContext("2d");
  context.fillStyle = `rgb(${frame.background})`;
  context.fillRect(0, 0, ...frame.size);
  for (const draw of frame.draws) {
    const place = [-draw.width / 2, -draw.height / 2, draw.width, draw.height];
    context.save();
    context.translate(draw.x + draw.width / 2, draw.y + draw.height / 2);
    context.rotate(draw.degrees * Math.PI / 180);
    context.globalAlpha = draw.alpha / 255;
    context.globalCompositeOperation = draw.additive ? "lighter" : "source-over";
    context.fillStyle = `rgb(${draw.color})`;
    if (draw.picture) context.drawImage(await loadImage(draw.picture), ...draw.rect, ...place);
    else context.fillRect(...place);
    context.restore();
  }
}
