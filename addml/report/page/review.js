// Reviewing the groups: the doubtful phrases, and the corrections in force.

const MOST_DOUBTS = 10;

function drawDoubts() {
  const { groups } = currentEdits();
  const open = data.doubts.map(([index, others]) => [phrases[index], others.filter((name) => tree.nodes.has(name))]);
  const items = open.filter(([phrase]) => !groups.has(phrase.text)).slice(0, MOST_DOUBTS).map(([phrase, others]) => {
    const to = (label, name) => button(label, () => keepFocus("doubts", () => act(assign([phrase], name))));
    return el("li", { className: "row" },
      el("span", {}, el("b", {}, phrase.text), " (", figure(number(phrase.count), `“${phrase.text}”`, () => phrase.mentions), `) is in ${phrase.group}`),
      to("Keep", phrase.group), others.map((name) => to(`Move to ${name}`, name)), to("Ignore", IGNORE));
  });
  $("doubts").hidden = !items.length;
  fill("doubts-body", roving(el("ul", {}, items)));
}

function keepFocus(id, action) {
  action();
  ($(id).querySelector("button[tabindex='0']") ?? $("download")).focus();
}

function drawEditsInForce() {
  const { groups, parents } = currentEdits();
  const remove = (label, changes) => button(label, () => keepFocus("in-force", () => act(changes)));
  const items = [];
  for (const [group, entries] of Map.groupBy(groups, ([, name]) => name)) {
    const texts = entries.map(([text]) => text);
    if (group === IGNORE) items.push(...texts.slice(0, 200).map((text) => [`“${text}” is ignored`, remove("Restore", restoring(text))]));
    else {
      const rest = texts.length > 5 ? ` and ${number(texts.length - 5)} more` : "";
      items.push([[el("b", {}, group), ` has ${texts.slice(0, 5).join(", ")}${rest}`], remove("Remove", texts.map((text) => ["groups", text, null]))]);
    }
  }
  parents.forEach((parent, name) => items.push([[el("b", {}, name), ` is under ${parent}`], remove("Remove", [["parents", name, null]])]));
  const moved = data.moved.map(([phrase, was, now]) => el("li", {}, `${phrase}: ${was} → ${now}`));
  $("in-force").hidden = !items.length && !moved.length;
  fill("in-force-body",
    roving(el("ul", {}, items.map(([text, control]) => el("li", { className: "row" }, el("span", {}, text), control)))),
    hint("Where this run took in a correction, removing it shows after the next run."),
    moved.length > 0 && el("details", {}, el("summary", {}, `${plural(moved.length, "other phrase")} followed your corrections`), el("ul", {}, moved)));
}

function restoring(text) {
  const spellings = bySpelling.get(text)?.spellings ?? [];
  return [text, ...spellings].map((spelling) => ["groups", spelling, null]);
}

function drawEditBar() {
  const earlier = data.edits ? "" : " Add them to your earlier edits, which were too many for this page.";
  const unkept = isKept ? "" : " This browser cannot keep them, so download them before you leave.";
  $("edit-count").textContent = actions.length ? `${plural(actions.length, "correction")}.${earlier}${unkept}` : "";
  $("undo").hidden = $("rerun").hidden = !actions.length;
  $("download").hidden = !actions.length && $("in-force").hidden;
}
