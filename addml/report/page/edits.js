// Corrections made on the page, and the edits file that they become.

const IGNORE = "(ignore)";
const actions = []; // each is a list of [kind, key, value], and is undone as one
let downloaded = true;

// The run's own edits with the page's on top.
function currentEdits() {
  const edits = {
    groups: new Map(Object.entries(data.edits?.groups ?? {})),
    parents: new Map(Object.entries(data.edits?.parents ?? {})),
    renamed: new Map(),
  };
  for (const [kind, key, value] of actions.flat()) {
    if (kind !== "renamed") {
      edits[kind].set(key, value);
      continue;
    }
    const swap = (name) => (name === key ? value : name);
    for (const map of [edits.groups, edits.renamed]) map.forEach((name, k) => map.set(k, swap(name)));
    if (!edits.renamed.has(key)) edits.renamed.set(key, value);
    const parents = [...edits.parents].map((pair) => pair.map(swap));
    edits.parents = new Map(parents.filter(([child, parent]) => child !== parent));
  }
  return edits;
}

const nameNow = (name, edits = currentEdits()) => edits.renamed.get(name) ?? name;

// A spelling that an earlier edit names must follow its phrase, or the two would come apart.
function assign([phrase, , variants], group, edits) {
  const spellings = [phrase, ...variants.filter((variant) => edits.groups.has(variant))];
  return spellings.map((spelling) => ["groups", spelling, group]);
}

function move(entry, group) {
  const edits = currentEdits();
  const action = assign(entry, group, edits);
  // Pinning the target's first phrase keeps that group's name through the next run.
  const target = groups.find((node) => nameNow(node.name, edits) === group);
  const head = target?.own.phrases.find((other) => other !== entry);
  if (head && !edits.groups.has(head[0])) action.push(["groups", head[0], group]);
  act(action);
}

function rename(node, name) {
  const edits = currentEdits();
  const unmoved = node.own.phrases.filter(([phrase]) => !edits.groups.has(phrase));
  const old = nameNow(node.name, edits);
  act([...unmoved.flatMap((entry) => assign(entry, old, edits)), ["renamed", old, name]]);
}

function ignoreGroup(node) {
  const edits = currentEdits();
  const here = nameNow(node.name, edits);
  const staying = node.own.phrases.filter(([phrase]) => (edits.groups.get(phrase) ?? here) === here);
  act(staying.flatMap((entry) => assign(entry, IGNORE, edits)));
}

function act(action) {
  if (action) actions.push(action);
  else actions.pop();
  downloaded = !actions.length;
  const earlier = data.edits ? "" : " (add them to your earlier edits, which were too many for this page)";
  $("edits").hidden = !actions.length;
  $("edit-count").textContent = plural(actions.length, "correction") + earlier;
  refresh();
}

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

$("undo").onclick = () => act(null);
$("download").onclick = () => {
  const href = URL.createObjectURL(new Blob([editsFile()], { type: "text/csv" }));
  el("a", { href, download: "edits.csv" }).click();
  downloaded = true;
};
addEventListener("beforeunload", (event) => downloaded || event.preventDefault());
