// The corrections as an edits file, and an edits file as corrections.

const COLUMNS = ["phrase", "group", "parent", "sentence", "sentiment", "issue", "start", "rename"];

// A sentence's codes replace all that the run had for it.
function codeRows([key, codes]) {
  const replaces = savedCodes.has(key) && codes !== savedCodes.get(key) && codes[0].group !== AUTO;
  return [...(replaces ? takenBack(codes) : []), ...codes];
}

function editsFile() {
  const { groups, parents, renames, codes } = currentEdits();
  const rows = [
    ...[...groups].map(([phrase, group]) => ({ phrase, group })),
    ...[...parents].map(([group, parent]) => ({ group, parent })),
    ...[...renames].map(([group, rename]) => ({ group, rename })),
    ...[...codes].flatMap(codeRows),
  ];
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((name) => String(row[name] ?? "")))];
  return "\ufeff" + lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
}

function downloadEdits() {
  restoreLog();
  const href = URL.createObjectURL(new Blob([editsFile()], { type: "text/csv" }));
  el("a", { href, download: "edits.csv" }).click();
  markDownloaded();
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

// The file's rows, each with its number. Names are read as the command reads them.
function rowsOf(header, lines) {
  const first = new Map();
  const name = (text, ...bare) => special(text, ...bare) || (first.get(text.toLowerCase()) ?? first.set(text.toLowerCase(), text).get(text.toLowerCase()));
  return lines.map((cells, index) => {
    const row = Object.fromEntries(COLUMNS.map((column) => [column, cells[header.indexOf(column)] ?? ""]));
    const rename = row.rename.toLowerCase() === row.group.toLowerCase() ? row.rename : name(row.rename);
    const sentiment = SENTIMENTS.find((each) => [each, each.slice(0, 3)].includes(row.sentiment.toLowerCase())) ?? row.sentiment;
    return { ...row, number: index + 2, group: name(row.group), parent: name(row.parent, TOP), rename, sentiment };
  }).filter((row) => COLUMNS.some((column) => row[column]));
}

function faultOf({ phrase, group, parent, sentence, sentiment, rename }) {
  if (group === TOP || parent === IGNORE || [TOP, IGNORE].includes(rename)) return `${IGNORE} is only a group, and ${TOP} only a parent.`;
  if (!sentence) return group && (phrase || parent || rename) ? "" : "give a phrase or a sentence and its group, or a group and its parent.";
  if (sentiment && !SENTIMENTS.includes(sentiment)) return `give the sentiment as ${SENTIMENTS.join(", ")} or nothing.`;
  return textKey(sentence).includes(textKey(phrase)) ? "" : `“${phrase}” is not in the sentence.`;
}

// A file's codes for one sentence, over the earlier ones. One with no phrase replaces them all.
function overCodes(rows, earlier = []) {
  const codes = rows.map((row) => asCode([row.sentence, row.phrase, row.group, row.sentiment, row.issue, /^\d+$/.test(row.start) ? Number(row.start) : null]));
  const isSame = (a, b) => textKey(a.phrase) === textKey(b.phrase) && (a.start === b.start || a.start === null || b.start === null);
  const kept = codes.every(({ phrase }) => phrase) ? earlier.filter((old) => !codes.some((code) => isSame(old, code))) : [];
  const completed = (code) => {
    const old = earlier.find((each) => each.group !== IGNORE && isSame(each, code)) ?? code;
    return { ...code, group: code.group || old.group, sentiment: code.sentiment || old.sentiment };
  };
  const merged = [...kept, ...(codes.every(({ phrase }) => phrase) ? codes.map(completed) : codes)].filter(({ group }) => group !== AUTO);
  return merged.length ? merged : takenBack(codes);
}

// The changes that the rows make, or why they contradict each other.
function changesOf(rows) {
  const [now, given] = [currentEdits(), { groups: new Map(), parents: new Map(), renames: new Map() }];
  const conflicts = (kind, key, value) => (given[kind].get(key) ?? given[kind].set(key, value).get(key)) !== value;
  for (const { number: row, phrase, group, parent, sentence, rename } of rows) {
    if (phrase && !sentence && conflicts("groups", phrase.toLowerCase(), group)) return `Row ${row}: “${phrase}” has two groups.`;
    if (parent && group !== IGNORE && conflicts("parents", keyIn(now.parents, group), parent)) return `Row ${row}: “${group}” has two parents.`;
    if (rename && conflicts("renames", keyIn(now.renames, group), rename)) return `Row ${row}: “${group}” has two new names.`;
  }
  for (const [kind, what] of [["parents", "parents"], ["renames", "new names"]]) {
    const links = new Map([...now[kind], ...given[kind]].map((link) => link.map((name) => name.toLowerCase())));
    for (const start of links.keys()) {
      for (let [name, steps] = [links.get(start), 0]; name && steps < links.size; name = links.get(name), steps++) {
        if (name === start && (steps || kind === "parents")) return `The ${what} of “${start}” run in a cycle.`;
        if (name === start) break;
      }
    }
  }
  // A name in another case is that node's new spelling.
  for (const name of new Set(rows.flatMap(({ group, parent, rename }) => [rename || group, parent]))) {
    const known = name && spelled(name);
    const isOther = known !== name && known.toLowerCase() === name.toLowerCase();
    if (isOther && keyIn(given.renames, name) === name && !given.renames.has(name)) given.renames.set(keyIn(now.renames, known), name);
  }
  const coded = Map.groupBy(rows.filter(({ sentence, group, sentiment, issue }) => sentence && (group || sentiment || issue)), ({ sentence }) => textKey(sentence));
  given.codes = new Map([...coded].map(([key, own]) => [key, overCodes(own, now.codes.get(key))]));
  const changes = Object.entries(given).flatMap(([kind, table]) => [...table].map((entry) => [kind, ...entry]));
  return changes.filter(([kind, key, value]) => JSON.stringify(now[kind].get(key)) !== JSON.stringify(value));
}

// Takes the file in as one action. Returns why it cannot be used, or why it changes nothing.
function loadEdits(text) {
  const [names, ...lines] = parseCsv(text);
  const header = names.map((name) => name.toLowerCase().replace(/s$/, ""));
  if (!header.includes("group") || header.includes("id")) {
    return "An edits file needs a header with “group”, and “phrase” or “sentence”. Give a chat model’s answer to --edits.";
  }
  if (text.includes("\ufffd")) return "This file is not UTF-8. Save it as “CSV UTF-8”.";
  const rows = rowsOf(header, lines);
  const faulty = rows.find(faultOf);
  const changes = faulty ? `Row ${faulty.number}: ${faultOf(faulty)}` : changesOf(rows);
  if (typeof changes === "string") return changes;
  if (!changes.length) return `Nothing changed: ${rows.length ? "all its corrections are in force already" : "the file has no rows"}.`;
  const shape = () => JSON.stringify([...tree.nodes.values()].map((node) => [node.name, node.parent?.name, signature(node)]).sort());
  const before = shape();
  act(changes);
  return shape() === before
    ? "No count changed: its rows say what the report has, or name what this page lacks. They are kept for the rerun, where new phrases and examples are looked for."
    : "";
}
