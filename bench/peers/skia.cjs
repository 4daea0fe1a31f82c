// skia.cjs FOLDER: times Skia on the frames in FOLDER/frames.json, and saves the last. It prints one round's
// seconds a frame at once, and again for each line on standard input. Skia records draws, so each round ends by
// reading a pixel.
'use strict';
const fs = require('node:fs');
const readline = require('node:readline');
const { createCanvas, loadImage } = require('@napi-rs/canvas');

const [folder] = process.argv.slice(2);
const frames = JSON.parse(fs.readFileSync(`${folder}/frames.json`, 'utf8'));

function draw(context, images, quads) {
  quads.forEach((quad, i) => {
    context.setTransform(...quad.matrix);
    context.globalAlpha = quad.alpha / 255;
    context.globalCompositeOperation = quad.add ? 'lighter' : 'source-over';
    context.imageSmoothingEnabled = quad.smooth;
    context.drawImage(images[i], 0, 0);
  });
}

function blackCanvas() {
  const context = createCanvas(1280, 720).getContext('2d');
  context.imageSmoothingQuality = 'low';
  context.fillRect(0, 0, 1280, 720);
  context.getImageData(0, 0, 1, 1);
  return context;
}

function secondsAFrame(images, repeats) {
  const context = blackCanvas();
  const start = performance.now();
  for (let i = 0; i < repeats; i++) frames.forEach((quads) => draw(context, images, quads));
  context.getImageData(0, 0, 1, 1);
  return (performance.now() - start) / 1000 / (repeats * frames.length);
}

async function main() {
  const images = await Promise.all(frames[0].map((_, i) => loadImage(`${folder}/texture-${i}.png`)));
  const repeats = Math.ceil(0.02 / frames.length / secondsAFrame(images, 3));
  const context = blackCanvas();
  draw(context, images, frames.at(-1));
  fs.writeFileSync(`${folder}/Skia-0.png`, context.canvas.toBuffer('image/png'));
  const round = () => console.log(JSON.stringify({ Skia: secondsAFrame(images, repeats) }));
  round();
  readline.createInterface({ input: process.stdin }).on('line', round);
}

main();
