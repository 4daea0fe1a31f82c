/* The library's pictures, as canvases. A picture is a PNG and its place; where it is transparent, or absent, the
 * one beneath shows. */
/* exported loadView, pixelOf */

async function compose([width, height], ...pictures) {
  const images = await Promise.all(pictures.filter(picture => picture && picture.png).map(async picture => {
    const image = new Image();
    image.src = `data:image/png;base64,${picture.png}`;
    await image.decode();
    return [image, picture.x, picture.y];
  }));
  const canvas = Object.assign(document.createElement("canvas"), {width, height});
  const context = canvas.getContext("2d", {willReadFrequently: true});
  for (const [image, x, y] of images) context.drawImage(image, x, y);
  return canvas;
}

/* A view is what one frame looks like. `mistake` is the index of the one to put in. */
async function loadView(page, view, mistake) {
  const size = view.size || page.size;
  const over = picture => picture && compose(size, page.base, view.reference, picture);
  const alone = picture => picture && compose(size, picture);
  const [reference, capture, mistaken, heat, below, above] = await Promise.all([
    over({}), over(view.capture), over((view.mistakes || [])[mistake]),
    alone(view.heat), alone(view.below), alone(view.above)]);
  return {size, reference, capture, mistaken, heat, below, above};
}

/* [r, g, b], or null where the picture was not kept. */
function pixelOf(canvas, {x, y}) {
  const [r, g, b, a] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
  return a ? [r, g, b] : null;
}
