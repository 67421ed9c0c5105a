// The data, and the pieces that the page is made of. Users' text only ever becomes text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const report = data.report;
const profile = report.profile;

const CAUSE_COLORS = {
  issued_alone: "#4c86e8", paired: "#2fb787", vector_wait: "#e8574f", load_wait: "#f2913d",
  store_after_load: "#b5651d", branch_bubble: "#edc948", dma_wait: "#a879d8",
  fifo_wait: "#a9b0bf", overlay_load: "#e377c2", other_wait: "#6b7385",
};
const PALETTE = ["#4c86e8", "#2fb787", "#f2913d", "#e8574f", "#35b5cf", "#edc948", "#e377c2",
                 "#8fb339", "#b5651d", "#3f51b5"];
const STALLS = ["vector_wait", "load_wait", "store_after_load", "branch_bubble"];
const WAITS = ["dma_wait", "fifo_wait", "overlay_load", "other_wait"];

const count = (value) => Math.round(value).toLocaleString("en-US");
const percent = (part, whole) => (whole ? (100 * part) / whole : 0).toFixed(1) + "%";
const sumOf = (row, causes) => causes.reduce((sum, cause) => sum + row.by_cause[cause], 0);
const hex = (value) => value.toString(16).padStart(3, "0");
const address = (value) => "0x" + value.toString(16).padStart(6, "0");
const milliseconds = (cycles) => ((1000 * cycles) / data.clock).toFixed(2) + " ms";
const placeOf = (row) => (row.file ? `${row.file.split("/").pop()}:${row.line}` : "0x" + hex(row.pc));

// `name` is a tag, and then any classes after dots.
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) made.append(child);
  }
  return made;
}

function button(text, action) {
  const made = element("button", text);
  made.addEventListener("click", action);
  return made;
}

// Draws a canvas now, and whenever its size or the theme changes. Gives the function that does it.
function keepDrawn(canvas, height, paint) {
  function draw() {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const style = getComputedStyle(canvas);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px " + style.fontFamily;
    context.textBaseline = "middle";
    paint(context, (name) => style.getPropertyValue(name));
  }
  canvas.style.height = height + "px";
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  return draw;
}

function swatch(color) {
  const made = element("span.swatch");
  made.style.background = color;
  return made;
}

function partsOf(byCause) {
  return Object.entries(byCause)
    .map(([cause, cycles], index) => (
      { name: data.words[cause], cycles, color: CAUSE_COLORS[cause] ?? PALETTE[index] }))
    .filter((part) => part.cycles > 0);
}

function bar(byCause, whole) {
  return element("div.bar", partsOf(byCause).map((part) => {
    const piece = element("span");
    piece.style.width = (100 * part.cycles) / whole + "%";
    piece.style.background = part.color;
    piece.title = `${part.name}: ${count(part.cycles)}`;
    return piece;
  }));
}

// A column has a `title`, a `value` to sort by, and may have `show` for what stands in its cells.
// `drew(row, primitive)` says whether pointing at that row outlines that primitive.
function sortableTable(rows, columns, firstSort, drew) {
  const isNumber = (column) => typeof column.value(rows[0]) === "number";
  const kind = (column) => (isNumber(column) && !column.left ? ".number" : "");
  const show = (column, row) =>
    column.show ? column.show(row) : isNumber(column) ? count(column.value(row)) : column.value(row);
  const lines = rows.map((row) => (
    { row, node: element("tr", columns.map((column) => element("td" + kind(column), show(column, row)))) }));
  for (const { row, node } of drew && data.picture ? lines : []) {
    node.tabIndex = 0;
    for (const name of ["pointerenter", "focus"]) node.addEventListener(name, () => outline((own) => drew(row, own)));
    for (const name of ["pointerleave", "blur"]) node.addEventListener(name, () => outline(null));
  }
  const body = element("tbody");
  const headings = columns.map((column) => element("th" + kind(column), element("button", column.title)));
  const byName = new Intl.Collator("en", { numeric: true });
  const inDecimal = (text) => text.replace(/0x[0-9a-f]+/g, Number);

  function sortBy(index) {
    const column = columns[index];
    const was = headings[index].getAttribute("aria-sort");
    const descending = was ? was === "ascending" : isNumber(column);
    const compare = isNumber(column) ? (a, b) => a - b : (a, b) => byName.compare(inDecimal(a), inDecimal(b));
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    lines.sort((a, b) => (descending ? -1 : 1) * compare(column.value(a.row), column.value(b.row)));
    lines.forEach((line) => body.append(line.node));
  }
  headings.forEach((heading, index) => heading.addEventListener("click", () => sortBy(index)));
  sortBy(firstSort);
  return element("div.scroll", element("table", element("thead", element("tr", headings)), body));
}
