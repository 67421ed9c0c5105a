// The picture, its maps of cost and overdraw, and the primitives that drew each pixel.
const HEAT_STOPS = [[11, 13, 42], [59, 42, 140], [163, 48, 140], [238, 106, 69], [253, 196, 63], [255, 251, 224]];
const PICTURE_ZOOM = 2;
let outline = () => {};

function forEachStretch({ stretches }, visit) {
  for (let index = 0, first = 0; index < stretches.length; index += 2) {
    first += stretches[index];
    visit(first, first + Math.abs(stretches[index + 1]), stretches[index + 1] > 0);
  }
}

// A number for each pixel. The scale ends where all but one in a hundred of those drawn fit.
function heatMap(unit, valueOf) {
  const { width, height, primitives } = data.picture;
  const values = new Float32Array(width * height);
  for (const primitive of primitives) {
    forEachStretch(primitive, (first, end, written) => {
      const value = valueOf(primitive, written);
      for (let pixel = first; pixel < end; pixel++) values[pixel] += value;
    });
  }
  const drawn = values.filter((value) => value > 0).sort();
  const most = Math.max(4, drawn[Math.floor(0.99 * (drawn.length - 1))] ?? 0);
  const image = new ImageData(width, height);
  values.forEach((value, pixel) => {
    const place = Math.min(1, value / most) * (HEAT_STOPS.length - 1);
    const [from, to] = [HEAT_STOPS[Math.floor(place)], HEAT_STOPS[Math.ceil(place)]];
    image.data.set([...from.map((part, index) => part + (to[index] - part) * (place % 1)), 255], 4 * pixel);
  });
  const source = new OffscreenCanvas(width, height);
  source.getContext("2d").putImageData(image, 0, 0);
  return { values, source, scale: `${+most.toFixed(1)}${drawn.at(-1) > most ? "+" : ""} ${unit}` };
}

// Dims all but these primitives, and draws a line round each.
function drawOutlines(context, primitives) {
  const { width, height } = data.picture;
  const owners = new Uint32Array(width * height);
  primitives.forEach((primitive, index) => forEachStretch(primitive, (first, end) => owners.fill(index + 1, first, end)));
  const image = context.getImageData(0, 0, width * PICTURE_ZOOM, height * PICTURE_ZOOM);
  const ownerAt = (x, y) => (x < 0 || x >= image.width ? 0
    : owners[Math.floor(y / PICTURE_ZOOM) * width + Math.floor(x / PICTURE_ZOOM)] ?? 0);
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++, at += 4) {
      const owner = ownerAt(x, y);
      if (!owner) {
        for (let part = 0; part < 3; part++) image.data[at + part] *= 0.35;
      } else if (ownerAt(x - 2, y) !== owner || ownerAt(x, y - 2) !== owner || !ownerAt(x + 2, y) || !ownerAt(x, y + 2)) {
        image.data.set([0, 255, 255], at);
      }
    }
  }
  context.putImageData(image, 0, 0);
}

function picture() {
  const { width, height, primitives, frame, partial } = data.picture;
  const views = {
    Colour: { source: Object.assign(new Image(), { src: "data:image/png;base64," + data.frame }) },
    Cost: heatMap("cycles a pixel", (primitive) => primitive.cycles / Math.max(1, primitive.pixels)),
    Overdraw: heatMap("writes to a pixel", (primitive, written) => +written),
  };
  const size = { width: width * PICTURE_ZOOM, height: height * PICTURE_ZOOM };
  const canvas = Object.assign(element("canvas"), size);
  const peek = Object.assign(element("canvas.peek"), size, { hidden: true });
  const hint = (frame ? `The costliest picture, shown as frame ${frame} ends. ` : "") +
    (partial ? "It has more primitives than the page holds. " : "") + "Point at it, and click to hold the list.";
  const caption = element("figcaption.dim", hint);
  const drawers = element("ol");
  const scale = element("span.tools");
  let [view, held] = [views.Colour, false];

  function draw(chosen = []) {
    const context = canvas.getContext("2d", { willReadFrequently: true });
    context.imageSmoothingEnabled = false;
    context.drawImage(view.source, 0, 0, size.width, size.height);
    if (chosen.length > 0) drawOutlines(context, chosen);
    const { top, bottom } = canvas.getBoundingClientRect();
    peek.hidden = chosen.length === 0 || (top >= 0 && bottom <= innerHeight);
    peek.getContext("2d").drawImage(canvas, 0, 0);
  }
  outline = (wanted) => draw(wanted ? primitives.filter(wanted) : []);

  function describe(event) {
    const x = Math.max(0, Math.min(width - 1, Math.floor((event.offsetX * width) / canvas.clientWidth)));
    const y = Math.max(0, Math.min(height - 1, Math.floor((event.offsetY * height) / canvas.clientHeight)));
    const pixel = y * width + x;
    const items = [];
    for (const primitive of primitives) {
      forEachStretch(primitive, (first, end, written) => {
        if (first > pixel || pixel >= end) return;
        const item = element(written ? "li" : "li.dim",
          `${primitive.source}: ${count(primitive.cycles)} cycles, ${primitive.mode}${written ? "" : "; not written here"}`);
        item.addEventListener("pointerenter", () => draw([primitive]));
        item.addEventListener("pointerleave", () => draw());
        items.push(item);
      });
    }
    caption.textContent =
      `Pixel ${x},${y}: ${views.Cost.values[pixel].toFixed(1)} cycles, overdraw ${views.Overdraw.values[pixel]}. Latest first:`;
    drawers.replaceChildren(...items.reverse());
  }
  drawers.reversed = true;
  canvas.addEventListener("pointermove", (event) => held || describe(event));
  canvas.addEventListener("click", (event) => {
    held = !held;
    describe(event);
  });

  const tabs = Object.keys(views).map((name) => button(name, () => choose(name)));
  function choose(name) {
    view = views[name];
    tabs.forEach((tab) => tab.setAttribute("aria-pressed", tab.textContent === name));
    const ramp = element("span.scale");
    ramp.style.background = `linear-gradient(to right, ${HEAT_STOPS.map((stop) => `rgb(${stop})`)})`;
    scale.replaceChildren(...(view.scale ? ["0", ramp, view.scale] : []));
    draw();
  }
  views.Colour.source.addEventListener("load", () => choose("Colour"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "The picture that was drawn");
  return element("figure.picture", element("div.tools", tabs, scale), canvas, caption, drawers, peek);
}
