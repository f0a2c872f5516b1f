// Reviewing the groups: the doubtful phrases, and the corrections in force.

const MOST_DOUBTS = 10;
const MOST_LINES = 300;
const FEW_SENTENCES = 3;

function drawDoubts() {
  const groups = without(currentEdits().groups, AUTO);
  const open = data.doubts.map(([index, others]) => [phrases[index], others.map((name) => lastName(name)).filter((name) => tree.nodes.has(name))]);
  const items = open.filter(([phrase]) => !groups.has(phrase.text)).slice(0, MOST_DOUBTS).map(([phrase, others]) => {
    const to = (label, name) => actionButton(label, () => keepFocus("doubts", () => act(assign([phrase], name))));
    return el("li", { className: "row" },
      el("span", {}, el("b", {}, phrase.text), " (", figure(number(isFiltered() ? scaled(chosen(phrase.mentions).length) : phrase.count), ["phrases", phrase.text]), `) is in ${phrase.group}`),
      to("Keep", phrase.group), others.map((name) => to(`Move to ${name}`, name)), to("Ignore", IGNORE));
  });
  $("doubts").hidden = !items.length && $("check").hidden;
  fill("doubts-body", roving(el("ul", {}, items)));
}

function keepFocus(id, action) {
  action();
  ($(id).querySelector("button[tabindex='0']") ?? $("download")).focus();
}

// A line for each correction: its words, and the changes that take it back.
function correctionLines({ groups, parents, renames, codes }) {
  const lines = [];
  for (const [group, entries] of Map.groupBy(without(groups, AUTO), ([, name]) => lastName(name))) {
    const texts = entries.map(([text]) => text);
    const rest = texts.length > 5 ? ` and ${number(texts.length - 5)} more` : "";
    if (group === IGNORE) lines.push(...texts.map((text) => [`“${text}” is ignored`, restoring(text, groups)]));
    else lines.push([[el("b", {}, group), ` has ${texts.slice(0, 5).join(", ")}${rest}`], texts.map((text) => ["groups", text, AUTO])]);
  }
  without(parents, AUTO).forEach((parent, name) => lines.push([[el("b", {}, name), ` is under ${parent}`], [["parents", name, AUTO]]]));
  without(renames, AUTO).forEach((now, name) => now !== name && lines.push([[`${name} is now `, el("b", {}, now)], [["renames", name, AUTO]]]));
  const said = (own) => [...new Set(own.filter(({ group }) => group !== IGNORE).map(({ group, sentiment }) => group || sentiment))].join(", ");
  for (const [what, entries] of Map.groupBy([...codes].filter(([, own]) => own[0].group !== AUTO), ([, own]) => said(own) || "no opinion")) {
    const bundles = entries.length > FEW_SENTENCES ? [entries] : entries.map((entry) => [entry]);
    lines.push(...bundles.map((some) => [
      [el("b", {}, what), `: “${some[0][1][0].sentence.slice(0, 120)}”`, some.length > 1 && ` and ${plural(some.length - 1, "more sentence")}`],
      some.map(([key, own]) => ["codes", key, takenBack(own)])]));
  }
  return lines;
}

function restoring(text, groups) {
  const spellings = [text, ...(bySpelling.get(text)?.spellings ?? [])];
  return spellings.filter((spelling) => groups.has(spelling)).map((spelling) => ["groups", spelling, AUTO]);
}

function drawEditsInForce() {
  const pending = new Set(pendingActions().flatMap(({ changes }) => changes.map(([kind, key]) => `${kind} ${key}`)));
  const lines = correctionLines(currentEdits()).map(([text, changes]) => ({ text, changes, isNew: changes.some(([kind, key]) => pending.has(`${kind} ${key}`)) }));
  const items = lines.sort((a, b) => b.isNew - a.isNew).slice(0, MOST_LINES).map(({ text, changes, isNew }) => el("li", { className: "row" },
    el("span", {}, text, isNew && el("small", { className: "pending" }, " not downloaded")),
    actionButton("Remove", () => keepFocus("in-force", () => act(changes)))));
  const moved = data.moved.map(([phrase, was, now, sentence]) => el("li", {}, `${sentence ? `“${sentence}”` : phrase}: ${was} → ${now}`));
  $("in-force").hidden = !items.length && !moved.length;
  fill("in-force-body",
    roving(el("ul", {}, items)),
    hint(lines.length > MOST_LINES && "edits.csv has the others. ", "Where this run took in a correction, removing it shows after the next run."),
    moved.length > 0 && el("details", {}, el("summary", {}, `What followed your corrections: ${number(moved.length)}`), el("ul", {}, moved)));
}

function drawEditBar() {
  const [count, pending] = [undoable().length, pendingActions().length];
  const { codes } = currentEdits();
  const isTeaching = codes.size >= data.teachesFrom && actionsNow().some(({ changes }) => changes[0]?.[0] === "codes");
  const notes = [
    pending ? `${plural(pending, "correction")} not yet downloaded.` : count > 0 && `${plural(count, "correction")}, downloaded.`,
    pending > 0 && !isKept && "This browser cannot keep them, so download them before you leave.",
    count > 0 && !data.edits && "Rerun into this run’s folder, which has the earlier ones.",
    isTeaching && "So many sentences teach the rerun, so others may follow them.",
  ];
  $("edit-count").textContent = notes.filter(Boolean).join(" ");
  $("undo").hidden = !count;
  $("rerun").hidden = !count && !pending;
  $("download").hidden = $("rerun").hidden && $("in-force").hidden;
}
