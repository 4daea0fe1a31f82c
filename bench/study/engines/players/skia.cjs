// Skia's raster backend, through @napi-rs/canvas.
const fs = require("fs");
const vm = require("vm");
const { createCanvas, loadImage } = require("@napi-rs/canvas");

vm.runInThisContext(fs.readFileSync(`${__dirname}/canvas.js`, "utf8"));
(async () => {
  for (const frame of JSON.parse(fs.readFileSync(process.argv[2]))) {
    const canvas = createCanvas(...frame.size);
    await drawFrame(canvas, frame, loadImage);
    fs.writeFileSync(frame.output, canvas.toBuffer("image/png"));
  }
})();
