// Corrections made on the page. The browser keeps them until a run has taken them in.
// An action is a list of changes, undone as one. A change is [kind, key, value]; null deletes.

const STORAGE_KEY = `addml ${data.run}`;
let actions = [];
let isKept = true;

function restoreActions() {
  try {
    actions = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    isKept = false;
  }
}

function keepActions() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(actions));
  } catch {
    isKept = false;
  }
}

// The run's own edits, with the page's on top.
function currentEdits() {
  const edits = {
    groups: new Map(Object.entries(data.edits?.groups ?? {})),
    parents: new Map(Object.entries(data.edits?.parents ?? {})),
  };
  for (const [kind, key, value] of actions.flat()) {
    if (value === null) edits[kind].delete(key);
    else edits[kind].set(key, value);
  }
  return edits;
}

function act(changes) {
  if (changes) actions.push(changes);
  else actions.pop();
  keepActions();
  redraw();
}

// A spelling that an earlier edit names must follow its phrase, or the two would come apart.
function assign(members, group) {
  const { groups } = currentEdits();
  const spellings = members.flatMap(({ spellings }) => spellings.filter((each, i) => !i || groups.has(each)));
  return spellings.map((spelling) => ["groups", spelling, group]);
}

// A typed name as the tree spells it, since "Price" and "price" are one.
const existing = (name) => [...tree.nodes.values()].find((node) => node.name.toLowerCase() === name.toLowerCase());

// Why the command would refuse a name, if it would.
function refusal(name) {
  if (!name) return "Give a name.";
  return [IGNORE, TOP].includes(name.toLowerCase()) ? `“${name}” has a meaning of its own. Choose another name.` : "";
}

// Each of these returns why it cannot be done, or else does it.

function move(phrase, name) {
  return refusal(name) || act(assign([phrase], existing(name)?.name ?? name));
}

function ignore(members) {
  const leaving = new Set(members);
  if (phrases.every((phrase) => phrase.group === IGNORE || leaving.has(phrase))) return "At least one phrase must stay.";
  return act(assign(members, IGNORE));
}

// To the name of another node, this merges the two.
function rename(node, typed) {
  const target = existing(typed) === node ? null : existing(typed);
  const name = target?.name ?? typed;
  if (refusal(name) || name === node.name) return refusal(name);
  if (node.uses.length && !node.phrases.length) return "Each of this group’s phrases is commoner in another, so no row of edits.csv can name it.";
  if (node === tree.root && !node.phrases.length) return "The root has no phrases, so it keeps its name.";
  const changes = assign(node.phrases, name);
  const { groups, parents } = currentEdits();
  groups.forEach((group, spelling) => group === node.name && changes.push(["groups", spelling, name]));
  if (parents.has(node.name)) changes.push(["parents", node.name, null]);
  parents.forEach((parent, child) => parent === node.name && changes.push(["parents", child, null]));

  const takesItsPlace = !target || lineage(target).includes(node);
  const isListed = !node.phrases.length || parents.has(node.name) || node.children.some(({ name }) => parents.has(name));
  if (isListed && node !== tree.root) {
    if (takesItsPlace) changes.push(["parents", name, node.parent === tree.root ? TOP : node.parent.name]);
    const children = node.children.filter((child) => child !== target);
    children.forEach((child) => changes.push(["parents", child.name, name]));
  }
  chosenName = name;
  return act(changes);
}

function setParent(node, typed) {
  const parent = typed.toLowerCase() === TOP ? tree.root : existing(typed);
  if (!parent && refusal(typed)) return refusal(typed);
  if (lineage(parent).includes(node)) return `“${parent.name}” lies within “${node.name}”, so it cannot be its parent.`;
  return act([["parents", node.name, parent === tree.root ? TOP : parent?.name ?? typed]]);
}
