// Puts the page together.
const numberColumn = (title, key) => ({ title, value: (row) => row[key] });
const textColumn = (title, key) => ({ title, value: (row) => row[key] ?? "" });
const placeColumn = (title) => ({ title, value: placeOf, show: (row) => listingLink(row, placeOf(row)) });

function shareColumns(title, rows, whole) {
  const most = rows.reduce((largest, row) => Math.max(largest, row.cycles), 1);
  return [
    numberColumn(title, "cycles"),
    { title: "Share", value: (row) => row.cycles, show: (row) => percent(row.cycles, whole) },
    { title: "By cause", value: (row) => row.cycles, show: (row) => bar(row.by_cause, most), left: true },
  ];
}

const lostColumns = [
  { title: "Stalls", value: (row) => sumOf(row, STALLS) },
  { title: "Waiting", value: (row) => sumOf(row, WAITS) },
];
const countColumns = [numberColumn("Count", "count"), numberColumn("Mean", "mean"), numberColumn("Worst", "worst")];
const rdpColumns = [numberColumn("RDP cycles", "rdp_cycles"), numberColumn("Pixels", "pixels")];

function costTable(rows, nameColumn, ...others) {
  return rows.length > 0 &&
    sortableTable(rows, [nameColumn, ...shareColumns("RSP cycles", rows, report.rsp.cycles), ...others], 1);
}

function figure(title, cycles) {
  const over = cycles > data.frame_cycles;
  return element("div", element("span.dim", title), element("b", count(cycles)),
    element(over ? "span.bad" : "span.dim", `${percent(cycles, data.frame_cycles)} of a frame`));
}

function causes(title, byCause, whole) {
  return whole > 0 && element("div", element("h3", title), bar(byCause, whole),
    element("table", partsOf(byCause).map((part) => element("tr",
      element("td", swatch(part.color), part.name), element("td.number", count(part.cycles)),
      element("td.number.dim", percent(part.cycles, whole))))));
}

function frame() {
  const image = element("img.frame");
  image.src = "data:image/png;base64," + data.frame;
  image.alt = "The last colour image";
  return image;
}

function overview() {
  const { fifo } = report;
  return element("div.overview", element("div",
    element("div.figures",
      figure(`Total cycles, ${((1000 * report.cycles) / data.clock).toFixed(2)} ms`, report.cycles),
      report.rsp.instructions > 0 && figure("RSP", report.rsp.cycles),
      report.rdp.commands > 0 && figure("RDP", report.rdp.cycles),
      fifo.size > 0 && element("div", element("span.dim", "FIFO high-water mark"),
        element("b", count(fifo.high_water)), element("span.dim", `of ${count(fifo.size)} bytes`))),
    element("p.verdict", data.verdict),
    profile.functions.length < data.function_count && element("p.dim",
      `Functions, lines, stalls and source are shown for the costliest ${count(profile.functions.length)} of ` +
      `${count(data.function_count)} functions. --table and --annotate give the rest.`),
    report.stop && element("pre.bad", report.stop.message),
    (report.budgets ?? []).map((budget) => element(budget.exceeded ? "p.bad" : "p.good",
      `${budget.name} takes ${count(budget.cycles)} cycles of a budget of ${count(budget.limit)}.`)),
    element("div.causes", causes("RSP cycles by cause", profile.by_cause, report.rsp.cycles),
      causes("RDP cycles by cause", report.rdp.by_cause, report.rdp.cycles))),
    data.frame && frame());
}

function changes() {
  const kinds = { totals: "total", causes: "cause", commands: "command, work",
                  commands_waiting: "command, waiting", commands_rdp: "command, RDP",
                  functions: "function, work", functions_waiting: "function, waiting" };
  const rows = Object.entries(kinds).flatMap(([key, kind]) => report.baseline[key].map((row) => ({ ...row, kind })));
  const show = (row) => element(row.change > 0 ? "span.bad" : "span.good", (row.change > 0 ? "+" : "") + count(row.change));
  return [
    !report.baseline.comparable && element("p.bad", "The baseline had another timing model, or ended another way."),
    sortableTable(rows, [textColumn("Name", "name"), textColumn("Kind", "kind"), numberColumn("Before", "before"),
      numberColumn("After", "after"), { title: "Change", value: (row) => Math.abs(row.change), show }], 4),
  ];
}

function commands() {
  const table = profile.dispatch.points.length > 0 &&
    costTable(profile.commands, textColumn("Command", "name"), lostColumns[1], ...countColumns,
      textColumn("Worst at", "worst_at"), ...rdpColumns);
  return (table || data.caveat) && [table, data.caveat && element("p.dim", data.caveat)];
}

function rdpCommands() {
  const rows = profile.rdp_commands;
  return rows.length > 0 && sortableTable(rows, [textColumn("RDP command", "name"),
    ...shareColumns("RDP cycles", rows, report.rdp.cycles), ...countColumns, numberColumn("Pixels", "pixels")], 1);
}

function stalls() {
  const rows = profile.instructions.flatMap((row) =>
    row.stalls.map((stall, index) => ({ ...row, ...stall, why: row.notes[index].replace(/ \([^(]*$/, "") })));
  return rows.length > 0 && sortableTable(rows, [placeColumn("Place"), numberColumn("Cycles", "cycles"),
    numberColumn("Times", "count"), textColumn("Function", "function"),
    { ...textColumn("Instruction", "text"), show: (row) => element("span.code", row.text) }, textColumn("Why", "why")], 1);
}

const sections = [
  ["timeline", "Timeline", timeline()],
  ["changes", "Changes", report.baseline && changes()],
  ["commands", "Commands", commands()],
  ["lists", "Lists", profile.lists.length > 2 && costTable(profile.lists, textColumn("Display list", "name"),
    lostColumns[1], countColumns[0], ...rdpColumns)],
  ["rdp", "RDP commands", rdpCommands()],
  ["functions", "Functions", costTable(profile.functions.filter((row) => row.instructions > 0),
    { ...textColumn("Function", "name"), show: (row) => listingLink(row, row.name) }, ...lostColumns,
    numberColumn("Calls", "calls"), numberColumn("Instructions", "instructions"), textColumn("Overlay", "overlay"))],
  ["overlays", "Overlays", profile.overlays.length > 1 &&
    costTable(profile.overlays, textColumn("Overlay", "name"), ...lostColumns, numberColumn("Loads", "loads"))],
  ["lines", "Lines", costTable(profile.lines, placeColumn("Line"), ...lostColumns, textColumn("Function", "function"))],
  ["stalls", "Stalls", stalls()],
  ["unrun", "Never ran", profile.unrun.length > 0 && sortableTable(profile.unrun, [placeColumn("From"),
    numberColumn("Instructions", "instructions"), textColumn("Function", "function"), textColumn("Overlay", "overlay")], 1)],
  ["source", "Source", profile.instructions.length > 0 && listing()],
].filter(([, , content]) => content);

const TIMING = {
  console: "The RSP pipeline is cycle-exact; DMA and RDP times are fitted models, video off.",
  video: "The RSP pipeline is cycle-exact; DMA and RDP times are fitted models, video on.",
  ideal: "Ideal timing: the RDP takes no time and DMA has no set-up, so a console is slower.",
};
const assumed = report.rdp.assumed_cycles > report.rdp.cycles / 2 &&
  ` Most of this RDP time (${percent(report.rdp.assumed_cycles, report.rdp.cycles)}) rests on assumed constants.`;

document.title = `${data.title}: rcpsim profile`;
document.body.append(
  element("header", element("h1", data.title),
    element(report.status === "done" ? "span.status.good" : "span.status.bad", report.status),
    element("nav", sections.map(([id, title]) => Object.assign(element("a", title), { href: "#" + id })))),
  element("section", overview(), report.caveat && element("p.bad", report.caveat),
    element("p.dim", "Cycles are RCP cycles (62.5 MHz), and a frame is 1/60 s. ", TIMING[report.timing], assumed)),
  ...sections.map(([id, title, content]) => Object.assign(element("section", element("h2", title), content), { id })),
  element("footer", `rcpsim ${data.version}`));
