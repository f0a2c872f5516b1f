// The corrections as an edits file, and an edits file as corrections.

function editsFile() {
  const edits = currentEdits();
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const rows = [
    ["phrase", "group", "parent"],
    ...[...edits.groups].map(([phrase, group]) => [phrase, group, ""]),
    ...[...edits.parents].map(([group, parent]) => ["", group, parent]),
  ];
  return "\ufeff" + rows.map((row) => row.map(cell).join(",") + "\r\n").join("");
}

function downloadEdits() {
  const href = URL.createObjectURL(new Blob([editsFile()], { type: "text/csv" }));
  el("a", { href, download: "edits.csv" }).click();
}

// The header's separator is that of the file, as spreadsheets in many countries save semicolons.
function parseCsv(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n|\\r|\\n|$)`, "g");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cells)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim().replace(/^'(?=[=+\-@])/, ""));
    if (end !== separator) rows.push([]);
  }
  return rows;
}

// Returns why the file cannot be used, or else takes it in as one action.
function loadEdits(text) {
  const [header, ...rows] = parseCsv(text);
  const columns = ["phrase", "group", "parent"].map((name) => header.findIndex((cell) => cell.toLowerCase() === name));
  if (columns[1] < 0) return "An edits file needs a header with “phrase” and “group”, and may have “parent”. Give a chat model’s answer to --edits.";
  if (text.includes("\ufffd")) return "This file is not UTF-8. Save it as “CSV UTF-8”.";
  const special = (name) => ([IGNORE, TOP].includes(name.toLowerCase()) ? name.toLowerCase() : name);
  const given = { groups: new Map(), parents: new Map() };
  const conflicts = (kind, key, value) => (given[kind].get(key) ?? given[kind].set(key, value).get(key)) !== value;
  for (const [index, cells] of rows.entries()) {
    if (!cells.some(Boolean)) continue;
    const [phrase, group, parent] = columns.map((column) => special(cells[column] ?? ""));
    if (!group || group === TOP || parent === IGNORE || !(phrase || parent)) {
      return `Row ${index + 2}: give a phrase and its group, or a group and its parent.`;
    }
    if (phrase && conflicts("groups", phrase.toLowerCase(), group)) return `Row ${index + 2}: “${phrase}” has two groups.`;
    if (parent && group !== IGNORE && conflicts("parents", group, parent)) return `Row ${index + 2}: “${group}” has two parents.`;
  }
  const parents = new Map([...currentEdits().parents, ...given.parents]);
  for (const start of parents.keys()) {
    let name = parents.get(start);
    for (let steps = 0; name !== undefined && steps < parents.size; steps++, name = parents.get(name)) {
      if (name === start) return `The parents of “${start}” run in a cycle.`;
    }
  }
  return act(Object.entries(given).flatMap(([kind, map]) => [...map].map((entry) => [kind, ...entry])));
}
