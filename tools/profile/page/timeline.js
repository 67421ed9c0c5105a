// What each unit did over time, and the FIFO's fill: in steps from afar, and slice by slice from near.
const activity = data.activity;
const LANES = { rsp: [0, 46], dma: [54, 14], rdp: [76, 46], fifo: [140, 70] }; // top and height
const GUTTER = 52;
const HEIGHT = 232;
const NARROWEST_CYCLES = 16;
const SHORTEST_DRAG = 3;
const TIMELINE_WAITS = ["dma_wait", "fifo_wait", "other_wait"];
const STARVED = { name: "RDP starved", color: "#e8574f55" };
const FIFO_COLOR = "#7f9cc9";
const fifoTop = Math.max(report.fifo.size, report.fifo.high_water, ...activity.fifo, 1);
const waitWords = (cause) => (cause === "fifo_wait" && report.fifo.size > 0 ? "FIFO full" : data.words[cause]);
let zoomTimeline = () => {};

// The commands that take most time get the most distinct colours.
const stepCounts = new Map();
for (const name of [...activity.rsp_command, ...activity.rdp_command]) {
  if (name !== null) stepCounts.set(name, (stepCounts.get(name) ?? 0) + 1);
}
const mainCommands = [...stepCounts.keys()].sort((a, b) => stepCounts.get(b) - stepCounts.get(a)).slice(0, PALETTE.length);
const commandColor = (name) => PALETTE[mainCommands.indexOf(name)] ?? "#8d6e63";

function slicesOf(track) {
  const numbers = activity.detail[track] ?? [];
  const slices = [];
  for (let index = 0, end = 0; index < numbers.length; index += 5) {
    const start = end + numbers[index];
    end = start + numbers[index + 1];
    const [name, producer] = [2, 3].map((part) => activity.detail.names[numbers[index + part]]);
    slices.push({ start, end, name, producer, value: numbers[index + 4] });
  }
  return slices;
}
const tracks = Object.fromEntries(["rsp", "waits", "dma", "rdp", "fifo"].map((track) => [track, slicesOf(track)]));
tracks.fifo.forEach((slice, index) => (slice.end = tracks.fifo[index + 1]?.start ?? activity.detail.end));
// After a full sync the RDP has nothing more to wait for.
tracks.starved = tracks.rdp.slice(1)
  .map((slice, index) => ({ start: tracks.rdp[index].end, end: slice.start, after: tracks.rdp[index].name }))
  .filter((gap) => gap.end > gap.start && gap.after !== "SYNC_FULL");
const sliceAt = (track, cycle) => tracks[track].find((slice) => slice.start <= cycle && cycle < slice.end);

// Steps are drawn while each is narrow, and wherever the page has no slices.
const showsSlices = (view) => view.from >= activity.detail.start && view.to <= activity.detail.end &&
  view.to - view.from < (activity.step * view.width) / 2;
const waitingIn = (index) => TIMELINE_WAITS.reduce((sum, cause) => sum + activity[cause][index], 0);

function drawSteps(context, view) {
  for (let index = Math.floor(view.from / activity.step); index * activity.step < view.to; index++) {
    const x = view.place(index * activity.step);
    const wide = view.place((index + 1) * activity.step) - x;
    const stack = (lane, whole, parts) => {
      let bottom = LANES[lane][0] + LANES[lane][1];
      for (const [value, color] of parts.filter((part) => part[0] > 0)) {
        const high = (LANES[lane][1] * value) / whole;
        context.fillStyle = color;
        context.fillRect(x, (bottom -= high), wide, high);
      }
    };
    stack("rsp", activity.step, [[activity.rsp[index] - waitingIn(index), commandColor(activity.rsp_command[index])],
      ...TIMELINE_WAITS.map((cause) => [activity[cause][index], CAUSE_COLORS[cause]])]);
    stack("dma", activity.step, [[activity.dma[index], CAUSE_COLORS.dma_wait]]);
    stack("rdp", activity.step, [[activity.rdp[index], commandColor(activity.rdp_command[index])],
      [activity.starved[index], STARVED.color]]);
    stack("fifo", fifoTop, [[activity.fifo[index], FIFO_COLOR]]);
  }
}

function drawSlices(context, view, color) {
  function paint(track, lane, colorOf, textOf, shareOf = () => 1) {
    for (const slice of tracks[track].filter(({ start, end }) => end > view.from && start < view.to)) {
      const x = view.place(slice.start);
      const wide = view.place(slice.end) - x;
      const high = LANES[lane][1] * shareOf(slice);
      const top = LANES[lane][0] + LANES[lane][1] - high;
      context.fillStyle = colorOf(slice);
      context.fillRect(x, top, textOf && wide > 4 ? wide - 1 : wide, high);
      if (textOf && wide > 20 && context.measureText(textOf(slice)).width + 8 < wide) {
        context.fillStyle = track === "starved" ? color("--ink") : "#0b0d14";
        context.fillText(textOf(slice), x + 4, top + Math.min(11, high / 2));
      }
    }
  }
  paint("rsp", "rsp", (slice) => commandColor(slice.name), (slice) => slice.name);
  paint("waits", "rsp", (slice) => CAUSE_COLORS[slice.name], (slice) => waitWords(slice.name), () => 0.5);
  paint("dma", "dma", () => CAUSE_COLORS.dma_wait, (slice) => slice.name);
  paint("rdp", "rdp", (slice) => commandColor(slice.producer ?? slice.name), (slice) => slice.name);
  paint("starved", "rdp", () => STARVED.color, () => STARVED.name);
  paint("fifo", "fifo", () => FIFO_COLOR, null, (slice) => slice.value / fifoTop);
}

function drawRuler(context, view) {
  const rough = ((view.to - view.from) * 110) / view.width;
  const power = 10 ** Math.floor(Math.log10(Math.max(rough, 1)));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  for (let cycle = Math.ceil(view.from / gap) * gap; cycle < view.to; cycle += gap) {
    const x = view.place(cycle);
    context.fillRect(x, HEIGHT - 22, 1, 6);
    if (x + context.measureText(count(cycle)).width < GUTTER + view.width) context.fillText(count(cycle), x, HEIGHT - 7);
  }
}

function drawTimeline(context, view, color) {
  for (const [name, [top, height]] of Object.entries(LANES)) {
    context.fillStyle = color("--page");
    context.fillRect(GUTTER, top, view.width, height);
    context.fillStyle = color("--ink");
    context.fillText(name.toUpperCase(), 0, top + height / 2);
  }
  (showsSlices(view) ? drawSlices : drawSteps)(context, view, color);
  context.fillStyle = color("--dim");
  if (fifoTop > 1) context.fillText(`${count(fifoTop)} bytes`, GUTTER, LANES.fifo[0] - 8);
  drawRuler(context, view);
}

function describeStep(cycle) {
  const index = Math.floor(cycle / activity.step);
  const share = (words, cycles, name) => cycles > 0 && `${words} ${percent(cycles, activity.step)}` + (name ? ` (${name})` : "");
  return [share("RSP working", activity.rsp[index] - waitingIn(index), activity.rsp_command[index]),
    ...TIMELINE_WAITS.map((cause) => share(waitWords(cause), activity[cause][index])),
    share("DMA", activity.dma[index]), share("RDP working", activity.rdp[index], activity.rdp_command[index]),
    share(STARVED.name, activity.starved[index]), `FIFO up to ${count(activity.fifo[index])} bytes`];
}

function describeSlices(cycle) {
  const about = (track, textOf) => {
    const slice = sliceAt(track, cycle);
    return slice && `${textOf(slice)}, ${count(slice.end - slice.start)} cycles`;
  };
  return [about("rsp", (slice) => `RSP ${slice.name} at ${address(slice.value)}`),
    about("waits", (slice) => waitWords(slice.name)),
    about("dma", (slice) => `DMA ${slice.name} at ${address(slice.value)}`),
    about("rdp", (slice) => `RDP ${slice.name}` + (slice.producer ? ` from ${slice.producer}` : "")),
    about("starved", () => STARVED.name), `FIFO ${count(sliceAt("fifo", cycle)?.value ?? 0)} bytes`];
}

function timeline() {
  const whole = Math.max(report.cycles, 1);
  const { start, end } = activity.detail;
  const hint = "Drag to zoom in, as far as single commands" +
    (end - start < report.cycles ? ` between cycles ${count(start)} and ${count(end)}.` : ".");
  const canvas = element("canvas");
  const readout = element("p.readout.dim", hint);
  const range = element("span.range.dim");
  const view = {
    get width() { return Math.max(1, canvas.clientWidth - GUTTER); },
    place(cycle) {
      const share = Math.max(0, Math.min(1, (cycle - this.from) / (this.to - this.from)));
      return Math.round((GUTTER + share * this.width) * devicePixelRatio) / devicePixelRatio;
    },
    cycleAt(x) { return this.from + Math.max(0, Math.min(0.9999, (x - GUTTER) / this.width)) * (this.to - this.from); },
  };
  let drag = null; // from and to, in pixels
  const draw = keepDrawn(canvas, HEIGHT, (context, color) => {
    drawTimeline(context, view, color);
    context.fillStyle = color("--accent");
    context.globalAlpha = 0.35;
    if (drag) context.fillRect(drag[0], 0, drag[1] - drag[0], HEIGHT - 22);
  });
  zoomTimeline = (from, to) => {
    const length = Math.min(whole, Math.max(NARROWEST_CYCLES, Math.round(to - from)));
    view.from = Math.max(0, Math.min(whole - length, Math.round((from + to - length) / 2)));
    view.to = view.from + length;
    range.textContent = `Cycles ${count(view.from)} to ${count(view.to)}`;
    draw();
  };
  const move = (left, right) => () =>
    zoomTimeline(view.from + left * (view.to - view.from), view.to + right * (view.to - view.from));
  zoomTimeline(0, whole);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = [event.offsetX, event.offsetX];
  });
  canvas.addEventListener("pointermove", (event) => {
    const cycle = view.cycleAt(event.offsetX);
    const parts = (showsSlices(view) ? describeSlices : describeStep)(cycle);
    readout.textContent = `Cycle ${count(Math.floor(cycle))}: ${parts.filter(Boolean).join("; ")}`;
    if (drag) {
      drag[1] = event.offsetX;
      draw();
    }
  });
  canvas.addEventListener("pointerup", () => {
    const [left, right] = drag?.sort((a, b) => a - b) ?? [0, 0];
    drag = null;
    if (right - left >= SHORTEST_DRAG) zoomTimeline(view.cycleAt(left), view.cycleAt(right));
    else draw();
  });
  canvas.addEventListener("pointerleave", () => (readout.textContent = hint));

  const legend = element("div.legend", [
    ...mainCommands.map((name) => [commandColor(name), name]),
    ...TIMELINE_WAITS.filter((cause) => activity[cause].some(Boolean)).map((cause) => [CAUSE_COLORS[cause], waitWords(cause)]),
    ...(activity.starved.some(Boolean) ? [[STARVED.color, STARVED.name]] : []),
  ].map(([color, name]) => element("span", swatch(color), name)));
  return [element("div.tools", button("Show all", () => zoomTimeline(0, whole)), button("Zoom out", move(-1, 1)),
    button("Earlier", move(-0.5, -0.5)), button("Later", move(0.5, 0.5)), range), canvas, legend, readout];
}
