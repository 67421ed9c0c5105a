// The annotated source. A function's rows are made when it is first opened.
const OPEN_AT_FIRST = 3;
const hottest = profile.instructions.reduce(
  (most, row) => Math.max(most, row.cycles - sumOf(row, WAITS)), 1);
const listedFunctions = [];
for (const [index, row] of profile.instructions.entries()) {
  row.id = "instruction-" + index;
  const next = profile.functions[listedFunctions.length];
  if (next?.name === row.function && next.overlay === row.overlay && next.pc === row.pc) {
    listedFunctions.push({ ...next, rows: [] });
  }
  listedFunctions.at(-1).rows.push(row);
}

function instructionRows(row, above, name) {
  const aside = (kind, text) => {
    const cell = element("td." + kind, text);
    cell.colSpan = 3;
    return element("tr", Array.from({ length: 5 }, () => element("td")), cell);
  };
  const ran = row.instructions > 0;
  const newLine = row.file && !(above && above.file === row.file && above.line === row.line);
  const cycles = element("td.number", ran && count(row.cycles));
  const heat = Math.round((70 * (row.cycles - sumOf(row, WAITS))) / hottest);
  cycles.style.background = `color-mix(in srgb, var(--heat) ${heat}%, transparent)`;
  const node = element(ran ? "tr" : "tr.never", cycles,
    element("td.number.dim", ran && percent(row.cycles, report.rsp.cycles)),
    element("td.number.dim", ran ? count(row.instructions) : "-"),
    element("td.dim", hex(row.pc)),
    element("td.number.marks", row.marks),
    element("td", row.text),
    element("td.dim", newLine && placeOf(row)),
    element("td", newLine && row.source?.trim()));
  node.id = row.id;
  return [row.label && row.label !== name && aside("label", row.label + ":"), node,
          row.notes.map((note) => aside("note", "  " + note))];
}

function openFunction(listed) {
  if (!listed.filled) {
    listed.filled = true;
    const headings = ["cycles", "", "runs"].map((title) => element("th.number", title));
    listed.node.append(element("div", element("table.listing",
      element("tr", headings, element("th", "pc")),
      listed.rows.map((row, index) => instructionRows(row, listed.rows[index - 1], listed.name)))));
  }
  listed.node.open = true;
}

const instructionAt = new Map(profile.instructions.map((row) => [`${row.overlay} ${row.pc}`, row]));

function revealInstruction(hash) {
  const listed = listedFunctions.find((candidate) => candidate.rows.some((row) => "#" + row.id === hash));
  if (listed) openFunction(listed);
}

// A link to the instruction that a row of any table starts at. The browser follows it, so that Back returns.
function listingLink(place, text) {
  const link = element("a", text);
  link.href = "#" + instructionAt.get(`${place.overlay} ${place.pc}`).id;
  link.addEventListener("click", () => revealInstruction(link.hash));
  return link;
}

function listing() {
  for (const listed of listedFunctions) {
    const cost = listed.instructions > 0
      ? `${count(listed.cycles)} cycles, ${percent(listed.cycles, report.rsp.cycles)}` : "never ran";
    listed.node = element("details",
      element("summary", element("b", listed.name), element("span.dim", ` in ${listed.overlay}: ${cost}`)));
    listed.node.addEventListener("toggle", () => listed.node.open && openFunction(listed));
  }
  const work = (listed) => listed.cycles - sumOf(listed, WAITS);
  const ranked = [...listedFunctions].sort((a, b) => work(b) - work(a));
  ranked.slice(0, OPEN_AT_FIRST).forEach(openFunction);
  revealInstruction(location.hash);
  return [
    element("p.dim", "Busiest first. ^ paired with the line above, ~ in some runs, * a stall cycle, " +
                     "> a branch bubble."),
    ranked.map((listed) => listed.node),
  ];
}
