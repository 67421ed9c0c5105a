// Puts the page together.
const numberColumn = (title, key) => ({ title, value: (row) => row[key] });
const textColumn = (title, key) => ({ title, value: (row) => row[key] ?? "" });
const proseColumn = (title, remedy) =>
  ({ ...textColumn(title, "message"), show: (row) => element("div.prose", row.message, element("div.dim", row[remedy])) });
const hasName = (key) => (row, primitive) => primitive[key] === row.name;
const isAt = (address, primitive) => [primitive.command_address, primitive.rdp_address].includes(address);
const rdpLeads = data.rdp_leads;
const cpuLeads = report.frame_summary?.busiest === "cpu";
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

// Rows that made work for both chips are ranked by the one that sets the pace.
function bothChipsTable(rows, nameColumn, key, ...others) {
  const columns = [nameColumn, ...shareColumns("RSP cycles", rows, report.rsp.cycles), ...others];
  columns.splice(rdpLeads ? 1 : columns.length, 0, ...rdpColumns);
  return sortableTable(rows, columns, 1, hasName(key));
}

function figure(title, cycles, slack = 1) {
  return element("div", element("span.dim", title), element("b", count(cycles)),
    element("div.dim", milliseconds(cycles)),
    element(cycles > slack * data.frame_cycles ? "div.bad" : "div.dim",
      `${percent(cycles, data.frame_cycles)} of ${report.frames ? "a field" : "1/60 s"}`));
}

function frameFigures() {
  const worst = report.frames.find((row) => row.number === report.frame_summary.worst);
  return [figure(`Worst frame: ${worst.number}`, worst.cycles, 1.5),
    Object.keys(CHIP_COLORS).map((chip) => figure(`Its ${chip.toUpperCase()} work`, worst[chip].work_cycles)),
    figure("Its RDP starved", worst.rdp.starved_cycles)];
}

function budgetLine({ name, cycles, limit, exceeded }) {
  return element(exceeded ? "p.budget.bad" : "p.budget.good", element("b", exceeded ? "\u2717 Over budget: " : "\u2713 Within budget: "),
    `${name} takes ${count(cycles)} cycles, ${count(Math.abs(cycles - limit))} ${exceeded ? "over" : "under"} its ${count(limit)}.`);
}

function causes(title, byCause, whole) {
  return whole > 0 && element("div", element("h3", title), bar(byCause, whole),
    element("table", partsOf(byCause).map((part) => element("tr",
      element("td", swatch(part.color), part.name), element("td.number", count(part.cycles)),
      element("td.number.dim", percent(part.cycles, whole))))));
}

function overview() {
  const { fifo } = report;
  const chips = [causes("RSP cycles by cause", profile.by_cause, report.rsp.cycles),
                 causes("RDP cycles by cause", report.rdp.by_cause, report.rdp.cycles)];
  return element("div.overview", element("div",
    element("div.figures",
      ...(report.frames ? frameFigures() : [
        figure("Total cycles", report.cycles),
        report.rsp.instructions > 0 && figure("RSP", report.rsp.cycles),
        report.rdp.commands > 0 && figure("RDP", report.rdp.cycles),
        report.rdp.commands > 0 && figure("RDP starved", report.rdp.starved_cycles)]),
      fifo.size > 0 && element("div", element("span.dim", "FIFO peak"),
        element("b", count(fifo.high_water)), element("span.dim", `of ${count(fifo.size)} bytes`))),
    element("p.verdict", data.verdict, " ", rdpLeads && data.outlier),
    profile.functions.length < data.function_count && element("p.dim",
      `Functions, lines, stalls and source are shown for the costliest ${count(profile.functions.length)} of ` +
      `${count(data.function_count)} functions. --table and --annotate give the rest.`),
    report.stop && element("pre.bad", report.stop.message),
    (report.budgets ?? []).map(budgetLine),
    element("div.causes", rdpLeads ? chips.reverse() : chips)),
    data.picture && picture());
}

function adviceTable() {
  if (!data.advice) return data.no_advice && element("p.dim", data.no_advice);
  if (data.advice.length === 0) return element("p.dim", "No change was found that saves time.");
  const { together, cycles, frame } = data.advised;
  return [
    element("p", frame && `In the picture begun in frame ${frame}: `,
      `together, the changes that keep the picture save ${count(together.saves_cycles)} cycles, ${percent(together.saves_cycles, cycles)}.`),
    sortableTable(data.advice, [textColumn("Kind", "kind"), numberColumn("Saves cycles", "saves_cycles"),
      numberColumn("Pixels changed", "pixels_changed"), proseColumn("Change", "instead")], 1,
      (row, primitive) => row.commands.some(({ address }) => isAt(address, primitive))),
  ];
}

function findingsTable() {
  const ranks = ["hint", "warning", "error"];
  const where = (row) => [row.command, row.command_address !== undefined && address(row.command_address),
    row.source ?? row.function].filter(Boolean).join(" ");
  return data.findings.length === 0 ? element("p.dim", "The checks found nothing.") : sortableTable(data.findings, [
    textColumn("Check", "check"),
    { title: "Severity", value: (row) => ranks.indexOf(row.severity), left: true,
      show: (row) => element(row.severity === "hint" ? "span.dim" : "span.bad", row.severity) },
    numberColumn("Times", "count"),
    proseColumn("Finding", "advice"),
    { title: "Where", value: where }], 1, (row, primitive) => isAt(row.command_address, primitive));
}

function drawing() {
  const rdpShare = (rows) => shareColumns("RDP cycles", rows, report.rdp.cycles);
  const pixels = numberColumn("Pixels", "pixels");
  const primitives = data.picture?.frame
    ? [...data.picture.primitives].sort((a, b) => b.cycles - a.cycles).slice(0, profile.primitives.length)
    : profile.primitives;
  return profile.modes.length > 0 && [
    element("p", `Overdraw is ${profile.overdraw.toFixed(1)}. RDP time by cycle type: `,
      Object.entries(profile.cycle_types).filter(([, cycles]) => cycles > 0)
        .map(([name, cycles]) => `${name} ${percent(cycles, report.rdp.cycles)}`).join(", "), "."),
    primitives.length > 0 && sortableTable(primitives, [textColumn("Costliest primitives", "source"), numberColumn("RDP cycles", "cycles"), pixels,
      { title: "On screen", value: (row) => `${row.width}x${row.height} at ${row.x},${row.y}` },
      textColumn("Texture", "texture"), textColumn("Render mode", "mode")], 1,
      (row, own) => row.cycle === own.cycle && row.rdp_address === own.rdp_address),
    sortableTable(profile.modes, [textColumn("Render mode", "name"), ...rdpShare(profile.modes),
      numberColumn("Primitives", "count"), pixels], 1, hasName("mode")),
    profile.textures.length > 0 && sortableTable(profile.textures, [textColumn("Texture", "name"),
      { title: "RDP cycles", value: (row) => row.cycles + row.load_cycles }, numberColumn("Of those, loading", "load_cycles"),
      numberColumn("Loads", "loads"), numberColumn("Primitives", "count"), pixels, textColumn("Format", "format")], 1, hasName("texture")),
  ];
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
    bothChipsTable(profile.commands, textColumn("Command", "name"), "command", lostColumns[1], ...countColumns,
      textColumn("Worst at", "worst_at"));
  return (table || data.caveat) && [table, data.caveat && element("p.dim", data.caveat)];
}

function rdpCommands() {
  const rows = profile.rdp_commands;
  return rows.length > 0 && sortableTable(rows, [textColumn("RDP command", "name"),
    ...shareColumns("RDP cycles", rows, report.rdp.cycles), ...countColumns, numberColumn("Pixels", "pixels")], 1, hasName("name"));
}

function cpuFunctions() {
  return profile.cpu_functions.length > 0 && sortableTable(profile.cpu_functions, [textColumn("Function", "name"),
    numberColumn("Cycles of work, sampled", "cycles"),
    { title: "Share", value: (row) => row.cycles, show: (row) => percent(row.cycles, report.cpu.cycles) },
    numberColumn("Waiting", "wait_cycles")], 1);
}

function stalls() {
  const rows = profile.instructions.flatMap((row) => {
    const bubbles = row.by_cause.branch_bubble;
    return [
      ...row.stalls.map((stall, index) => ({ ...row, ...stall, why: row.notes[index].replace(/ \([^(]*$/, "") })),
      ...(bubbles > 0 ? [{ ...row, cycles: bubbles, count: bubbles, why: "a bubble after the taken branch that leads here" }] : []),
    ];
  });
  return rows.length > 0 && sortableTable(rows, [placeColumn("Place"), numberColumn("Cycles", "cycles"),
    numberColumn("Times", "count"), textColumn("Function", "function"),
    { ...textColumn("Instruction", "text"), show: (row) => element("span.code", row.text) }, textColumn("Why", "why")], 1);
}

const sections = [
  ["frames", "Frames", report.frames?.length > 0 && frames()],
  cpuLeads && ["cpu", "CPU", cpuFunctions()],
  ["advice", "Advice", adviceTable()],
  ["findings", "Findings", findingsTable()],
  ["timeline", "Timeline", timeline()],
  ["changes", "Changes", report.baseline && changes()],
  rdpLeads && ["drawing", "Drawing", drawing()],
  ["tasks", "Tasks", profile.tasks.length > 1 && sortableTable(profile.tasks, [textColumn("Task or overlay", "name"),
    numberColumn("RSP cycles", "cycles"), numberColumn("Waiting", "wait_cycles"), countColumns[0],
    numberColumn("Yields", "yields"), ...rdpColumns], 1)],
  ["commands", "Commands", commands()],
  ["lists", "Lists", profile.lists.length > 2 && bothChipsTable(profile.lists, textColumn("Display list", "name"), "list",
    lostColumns[1], countColumns[0])],
  !rdpLeads && ["drawing", "Drawing", drawing()],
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
  !cpuLeads && ["cpu", "CPU", cpuFunctions()],
  ["source", "Source", profile.instructions.length > 0 && listing()],
].filter((section) => section?.[2]);

const TIMING = {
  console: "The RSP pipeline is cycle-exact; DMA and RDP times are fitted models, video off.",
  video: "The RSP pipeline is cycle-exact; DMA and RDP times are fitted models, video on.",
  ideal: "Ideal timing: the RDP takes no time and DMA has no set-up, so a console is slower.",
};
const shownTiming = report.frames && report.timing !== "ideal" ? "video" : report.timing;
const assumed = report.rdp.assumed_cycles > report.rdp.cycles / 2 &&
  ` Most of this RDP time (${percent(report.rdp.assumed_cycles, report.rdp.cycles)}) rests on assumed constants.`;

document.title = `${data.title}: rcpsim profile`;
document.body.append(
  element("header", element("h1", data.title),
    element(report.status === "done" ? "span.status.good" : "span.status.bad", report.status),
    element("nav", sections.map(([id, title]) => Object.assign(element("a", title), { href: "#" + id })))),
  element("section", overview(), report.caveat && element("p.bad", report.caveat),
    element("p.dim", "Cycles are RCP cycles (62.5 MHz). ", TIMING[shownTiming], assumed,
      report.frames && " The CPU's times are a model too.")),
  ...sections.map(([id, title, content]) => Object.assign(element("section", element("h2", title), content), { id })),
  element("footer", `rcpsim ${data.version}`));
