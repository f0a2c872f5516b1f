// The tree and each mention's group, as edits leave them. The command does the same, step by step.

const without = (map, value) => new Map([...map].filter(([, each]) => each !== value));

function lastName(name, renames = currentEdits().renames) {
  const left = new Map([...without(renames, AUTO)].map(([old, now]) => [old.toLowerCase(), now]));
  for (let key = name.toLowerCase(); left.has(key); key = name.toLowerCase()) {
    name = left.get(key);
    left.delete(key);
  }
  return name;
}

function pathUp(parents, name) {
  const path = [name];
  while (parents.get(path.at(-1))) path.push(parents.get(path.at(-1)));
  return path;
}

// To list all of a group's phrases renames it, unless some of them stay.
function heirsOf(listed, groupOf) {
  const heirs = new Map();
  for (const [name, members] of Map.groupBy(phrases.filter((each) => listed(each) !== IGNORE), groupOf)) {
    if (name === IGNORE || !members.every(listed)) continue;
    const votes = [...Map.groupBy(members, listed)].map(([heir, some]) => [heir, some.reduce((sum, { count }) => sum + count, 0)]);
    heirs.set(name, votes.some(([heir]) => heir === name) ? name : votes.sort((a, b) => b[1] - a[1])[0][0]);
  }
  return heirs;
}

// Any other listed phrase takes all its mentions along. Returns each changed node's new name.
function regroup(groups, renames, named) {
  const listed = (phrase) => phrase.spellings.map((spelling) => groups.get(spelling)).find(Boolean);
  const isDone = (phrase) => listed(phrase) === named(phrase.saved) && phrase.spellings.some((each) => data.edits?.groups[each]);
  const heirs = heirsOf(listed, ({ saved }) => named(saved));
  const heir = (name) => heirs.get(named(name)) ?? named(name);
  const movesAlone = (phrase) => listed(phrase) && listed(phrase) !== heirs.get(named(phrase.saved)) && !isDone(phrase);
  const now = (phrase, saved) => (movesAlone(phrase) ? listed(phrase) : heir(saved));
  phrases.forEach((phrase) => (phrase.group = now(phrase, phrase.saved)));
  savedUses.forEach((use) => (use.group = now(use.phrase, use.saved)));
  const turn = ({ name }) => [...renames.keys()].findIndex((old) => old.toLowerCase() === name.toLowerCase());
  const renamed = data.nodes.filter(({ name }) => named(name) !== name).sort((a, b) => turn(a) - turn(b));
  const successors = new Map([...renamed.map(({ name }) => [name, heir(name)]), ...heirs]);
  return new Map([...successors].filter(([old, name]) => old !== name));
}

// A renamed node keeps its place, and a merged one hands on its children.
function handedOn(successors, groups) {
  const parents = new Map(data.nodes.map(({ name, parent }) => [name, data.nodes[parent]?.name ?? ""]));
  for (const [old, name] of successors) {
    if (groups.has(old) || !parents.has(old)) continue;
    if (!parents.has(name) || pathUp(parents, name).includes(old)) parents.set(name, parents.get(old));
    parents.delete(old);
    parents.forEach((above, node) => above === old && parents.set(node, name));
  }
  return parents;
}

// The parents that a person gave, under their last names. A name's own parent wins.
function givenParents(given, named) {
  const parents = new Map();
  for (const [old, above] of [...without(given, AUTO)].sort(([a], [b]) => (named(a) !== a) - (named(b) !== b))) {
    if (!parents.has(named(old)) && !pathUp(parents, named(above)).includes(named(old))) parents.set(named(old), named(above));
  }
  return parents;
}

function hang(parents, given, groups) {
  let root = [...parents.keys()].find((name) => !parents.get(name));
  groups.forEach((name) => parents.has(name) || parents.set(name, root));
  const moves = new Map([...given].filter(([name, above]) => name !== root || above !== TOP));
  if (moves.has(root)) parents.set(root, (root = "all aspects")).set(root, "");
  const done = new Set();
  for (const [name, above] of moves) {
    const parent = above === TOP ? root : above;
    [name, parent].forEach((node) => parents.has(node) || parents.set(node, root));
    const path = pathUp(parents, parent);
    if (path.includes(name)) parents.set(path.find((node) => !done.has(node)), parents.get(name));
    parents.set(name, parent);
    done.add(name);
  }
}

// Headings with nothing below them go, and so do those with one child unless a person named them.
function tidied(parents, groups, wanted) {
  const used = [...new Set([...groups].flatMap((name) => pathUp(parents, name)))];
  const children = Map.groupBy(used, (name) => parents.get(name));
  const stays = (name) => groups.has(name) || wanted.has(name) || children.get(name).length > 1;
  return new Map(used.filter(stays).map((name) => [name, pathUp(parents, name).slice(1).find(stays)]));
}

// Names to nodes, the root, and the name of "other". A node has a name, a parent, children, phrases and uses.
function buildTree(edits) {
  const known = new Map();
  const named = (name) => known.get(name) ?? known.set(name, lastName(name, edits.renames)).get(name);
  const listed = new Map([...without(edits.groups, AUTO)].map(([phrase, name]) => [phrase, named(name)]));
  const successors = regroup(listed, edits.renames, named);
  const parents = handedOn(successors, new Set(savedUses.map(({ group }) => group)));
  const uses = recodedUses(edits.codes, named).filter(({ group }) => group !== IGNORE);
  const [groups, given] = [new Set(uses.map(({ group }) => group)), givenParents(edits.parents, named)];
  hang(parents, given, groups);

  const kept = tidied(parents, groups, new Set(given.values()));
  const nodes = new Map([...kept.keys()].map((name) => [name, { name, children: [], phrases: [], uses: [] }]));
  nodes.forEach((node) => (node.parent = nodes.get(kept.get(node.name)))?.children.push(node));
  uses.forEach((use) => nodes.get(use.group).uses.push(use));
  phrases.forEach((phrase) => nodes.get(phrase.group)?.phrases.push(phrase));
  const other = successors.get(data.other) ?? data.other;
  const isMerged = savedUses.some(({ saved }) => saved !== data.other && (successors.get(saved) ?? saved) === other);
  return { nodes, root: [...nodes.values()].find((node) => !node.parent), other: isMerged ? null : other };
}

const lineage = (node) => (node ? [node, ...lineage(node.parent)] : []);
const below = (node) => [node, ...node.children.flatMap(below)];
const usesOf = (node) => below(node).flatMap((each) => each.uses);
const mentionsOf = (item) => item.mentions ?? chosen(usesOf(item).flatMap((use) => use.mentions)); // of an issue or a node

let tree = null;
const groupsNow = () => [...tree.nodes.values()].filter((node) => node.uses.length);

// The root's own mentions speak of the thing as a whole, and "other" of no one thing.
function topicsNow() {
  const topics = groupsNow().filter((node) => node !== tree.root && node.name !== tree.other);
  return topics.length ? topics : groupsNow();
}
