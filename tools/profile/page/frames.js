// A ROM's frames: a chart of their lengths and of each chip's work, and a row for each.
const CHIP_COLORS = { cpu: "#f2913d", rsp: "#2fb787", rdp: "#4c86e8" };
const CHART_HEIGHT = 170;

function drawFrames(context, color, width) {
  const rows = report.frames;
  const most = rows.reduce((longest, row) => Math.max(longest, row.cycles), data.frame_cycles);
  const level = (cycles) => (CHART_HEIGHT - 8) * (1 - cycles / most) + 7;
  const wide = (width - GUTTER) / rows.length;
  context.fillStyle = color("--rule");
  rows.forEach((row, index) =>
    context.fillRect(GUTTER + index * wide, level(row.cycles), wide > 4 ? wide - 1 : wide, CHART_HEIGHT));
  context.fillStyle = color("--dim");
  const gap = data.frame_cycles * Math.ceil(most / data.frame_cycles / 6);
  for (let cycles = gap; cycles <= most; cycles += gap) {
    context.fillText(`${count((1000 * cycles) / data.clock)} ms`, 0, level(cycles));
    context.fillRect(GUTTER, level(cycles), width, 0.5);
  }
  context.lineWidth = 2;
  for (const [chip, ink] of Object.entries(CHIP_COLORS)) {
    context.strokeStyle = ink;
    context.beginPath();
    rows.forEach((row, index) =>
      [0, 1].forEach((side) => context.lineTo(GUTTER + (index + side) * wide, level(row[chip].work_cycles))));
    context.stroke();
  }
}

function frames() {
  const canvas = element("canvas");
  keepDrawn(canvas, CHART_HEIGHT, (context, color) => drawFrames(context, color, canvas.clientWidth));
  const zoomTo = (row) => zoomTimeline(row.start - activity.start, row.start - activity.start + row.cycles);
  const link = (row) => {
    const made = Object.assign(element("a", String(row.number)), { href: "#timeline" });
    made.addEventListener("click", () => zoomTo(row));
    return made;
  };
  const part = (title, chip, key) => ({ title, value: (row) => row[chip][key] });
  return [
    canvas,
    element("div.legend", element("span", swatch("var(--rule)"), "the frame"),
      Object.entries(CHIP_COLORS).map(([chip, ink]) => element("span", swatch(ink), chip.toUpperCase() + " at work"))),
    sortableTable(report.frames, [{ title: "Frame", value: (row) => row.number, show: link },
      { title: "Time", value: (row) => row.cycles, show: (row) => milliseconds(row.cycles) },
      part("CPU work", "cpu", "work_cycles"), part("RSP work", "rsp", "work_cycles"),
      part("RSP waiting for the RDP", "rsp", "fifo_wait_cycles"), part("RDP work", "rdp", "work_cycles"),
      part("RDP starved", "rdp", "starved_cycles"), textColumn("Paced by", "pace")], 1),
  ];
}
