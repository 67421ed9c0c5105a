// What each unit did over time, and the FIFO's fill. Dragging zooms in.
const activity = data.activity;
const LANES = { rsp: [0, 46], dma: [54, 14], rdp: [76, 46], fifo: [136, 90] }; // top and height
const GUTTER = 52;
const HEIGHT = 248;

const commandColors = new Map();
function commandColor(name) {
  if (!commandColors.has(name)) commandColors.set(name, PALETTE[commandColors.size % PALETTE.length]);
  return commandColors.get(name);
}

function stepAt(index) {
  const waiting = activity.dma_wait[index] + activity.fifo_wait[index] + activity.other_wait[index];
  return {
    working: activity.rsp[index] - waiting,
    rspCommand: activity.rsp_command[index],
    rdpCommand: activity.rdp_command[index],
  };
}

function drawSteps(context, first, end, width) {
  const fifoTop = Math.max(report.fifo.size, report.fifo.high_water, 1);
  const edge = (index) =>
    Math.round((GUTTER + ((index - first) * width) / (end - first)) * devicePixelRatio) / devicePixelRatio;
  for (let index = first; index < end; index++) {
    const x = edge(index);
    const wide = edge(index + 1) - x;
    const stack = (lane, whole, parts) => {
      let bottom = LANES[lane][0] + LANES[lane][1];
      for (const [value, color] of parts.filter((part) => part[0] > 0)) {
        const high = (LANES[lane][1] * value) / whole;
        context.fillStyle = color;
        context.fillRect(x, (bottom -= high), wide, high);
      }
    };
    const step = stepAt(index);
    stack("rsp", activity.step, [
      [step.working, step.working > 0 && commandColor(step.rspCommand)],
      ...["dma_wait", "fifo_wait", "other_wait"].map((cause) => [activity[cause][index], CAUSE_COLORS[cause]]),
    ]);
    stack("dma", activity.step, [[activity.dma[index], CAUSE_COLORS.dma_wait]]);
    stack("rdp", activity.step, [[activity.rdp[index], step.rdpCommand && commandColor(step.rdpCommand)]]);
    stack("fifo", fifoTop, [[activity.fifo[index], "#7f9cc9"]]);
  }
  return fifoTop;
}

function drawTimeline(canvas, first, end) {
  const style = getComputedStyle(canvas);
  const width = canvas.clientWidth - GUTTER;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = HEIGHT * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px " + style.fontFamily;
  context.textBaseline = "middle";
  for (const [name, [top, height]] of Object.entries(LANES)) {
    context.fillStyle = style.getPropertyValue("--page");
    context.fillRect(GUTTER, top, width, height);
    context.fillStyle = style.color;
    context.fillText(name.toUpperCase(), 0, top + height / 2);
  }
  const fifoTop = drawSteps(context, first, end, width);
  context.fillStyle = style.getPropertyValue("--dim");
  if (report.fifo.high_water > 0) context.fillText(`${count(fifoTop)} bytes`, GUTTER, LANES.fifo[0] - 6);

  const [from, to] = [first * activity.step, end * activity.step];
  const rough = ((to - from) * 110) / width;
  const power = 10 ** Math.floor(Math.log10(Math.max(rough, 1)));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  for (let cycle = Math.ceil(from / gap) * gap; cycle < to; cycle += gap) {
    const x = GUTTER + ((cycle - from) * width) / (to - from);
    context.fillRect(x, HEIGHT - 22, 1, 6);
    if (x + context.measureText(count(cycle)).width < GUTTER + width) {
      context.fillText(count(cycle), x, HEIGHT - 7);
    }
  }
}

function describeStep(index) {
  const step = stepAt(index);
  const share = (cycles, name) => percent(cycles, activity.step) + (cycles && name ? ` (${name})` : "");
  return `Cycle ${count(index * activity.step)}: RSP working ${share(step.working, step.rspCommand)}, ` +
    `DMA ${share(activity.dma[index])}, RDP ${share(activity.rdp[index], step.rdpCommand)}, ` +
    `FIFO up to ${count(activity.fifo[index])} bytes`;
}

function timeline() {
  const hint = `Each step is ${count(activity.step)} cycle${activity.step > 1 ? "s" : ""}, in the colour ` +
    "of its main command. Drag to zoom in, and click to see it all.";
  const canvas = element("canvas");
  const readout = element("p.readout.dim", hint);
  const steps = activity.rsp.length;
  let [first, end, pressed] = [0, steps, 0];
  const draw = () => drawTimeline(canvas, first, end);
  const stepUnder = (event) => {
    const share = (event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER);
    return Math.min(end - 1, Math.max(first, first + Math.floor(share * (end - first))));
  };
  canvas.style.height = HEIGHT + "px";
  canvas.addEventListener("pointermove", (event) => (readout.textContent = describeStep(stepUnder(event))));
  canvas.addEventListener("pointerleave", () => (readout.textContent = hint));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed = stepUnder(event);
  });
  canvas.addEventListener("pointerup", (event) => {
    const [a, b] = [pressed, stepUnder(event)].sort((x, y) => x - y);
    [first, end] = b - a > 2 ? [a, b + 1] : [0, steps];
    draw();
  });
  new ResizeObserver(draw).observe(canvas);

  // The commands that take most time get the most distinct colours.
  const shown = new Map();
  for (const name of [...activity.rsp_command, ...activity.rdp_command]) {
    if (name !== null) shown.set(name, (shown.get(name) ?? 0) + 1);
  }
  const names = [...shown.keys()].sort((a, b) => shown.get(b) - shown.get(a));
  const waits = ["dma_wait", "fifo_wait", "other_wait"].filter((cause) => activity[cause].some(Boolean));
  const legend = element("div.legend",
    names.slice(0, PALETTE.length).map((name) => element("span", swatch(commandColor(name)), name)),
    waits.map((cause) => element("span", swatch(CAUSE_COLORS[cause]), data.words[cause])));
  names.slice(PALETTE.length).forEach((name) => commandColors.set(name, "#8d6e63"));
  return [canvas, legend, readout];
}
