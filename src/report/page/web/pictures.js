/* The library's pictures, as canvases. A picture is a PNG, or a JPEG preview, and its place; where it is
 * transparent, or absent, the one beneath shows. */
/* exported loadView, pixelOf */

/* The base lies under every frame of a player, so it is decoded once. */
async function compose([width, height], base, ...pictures) {
  if (base && !base.canvas) base.canvas = compose([width, height], null, base);
  const images = await Promise.all(pictures.filter(picture => picture && "x" in picture).map(async picture => {
    const image = new Image();
    image.src = picture.png ? `data:image/png;base64,${picture.png}` : `data:image/jpeg;base64,${picture.jpeg}`;
    await image.decode();
    return [image, picture];
  }));
  const canvas = Object.assign(document.createElement("canvas"), {width, height});
  const context = canvas.getContext("2d", {willReadFrequently: true});
  if (base) context.drawImage(await base.canvas, 0, 0);
  for (const [image, {x, y, enlarge = 1}] of images) {
    context.drawImage(image, x, y, image.width * enlarge, image.height * enlarge);
  }
  return canvas;
}

/* A view is what one frame looks like. `mistake` is the index of the one to put in. */
async function loadView(page, view, mistake) {
  const {size} = page;
  const over = picture => picture && compose(size, page.base, view.reference, picture);
  const alone = picture => picture && compose(size, null, picture);
  const [reference, capture, mistaken, heat, below, above, referenceAlpha, captureAlpha] = await Promise.all([
    over({}), view.file ? compose(view.file.size, null, view.file) : over(view.capture), over((view.mistakes || [])[mistake]),
    ...[view.heat, view.below, view.above, view.reference_alpha, view.capture_alpha].map(alone)]);
  return {size, reference, capture, mistaken, heat, below, above, referenceAlpha, captureAlpha};
}

/* [r, g, b] at the middle of a pixel of `size`, or null where the picture was not kept. A resized capture's canvas
 * has the file's own size. */
function pixelOf(canvas, {x, y}, size) {
  const at = [(x + 0.5) * canvas.width / size[0], (y + 0.5) * canvas.height / size[1]].map(Math.floor);
  const [r, g, b, a] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
  return a ? [r, g, b] : null;
}
