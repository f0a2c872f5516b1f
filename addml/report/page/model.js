// The run's data, and the tree as the corrections so far leave it.

const data = JSON.parse(document.getElementById("data").textContent);
const IGNORE = "(ignore)";
const TOP = "(top)";

// A phrase's group is its commonest. A use is a phrase in one group, with those of its mentions.
const savedName = (node) => data.nodes[node]?.name ?? IGNORE;
const phrases = data.phrases.map(([node, ...spellings]) => (
  { spellings, text: spellings[0], saved: savedName(node), count: 0, mentions: [] }));
const bySpelling = new Map(phrases.flatMap((phrase) => phrase.spellings.map((spelling) => [spelling, phrase])));
const uses = data.uses.map(([phrase, node, count], index) => (
  { index, count, phrase: phrases[phrase], saved: savedName(node), mentions: [] }));
uses.forEach(({ phrase, count }) => (phrase.count += count));

const issueMentions = data.issues.map(() => []);
const reviews = data.held.map(([id, rating, segment, text, numbers]) => {
  const review = { id, rating, segment, text };
  for (let at = 0; at < numbers.length; at += 8) {
    const [use, start, length, before, after, polarity, merit, issue] = numbers.slice(at, at + 8);
    const mention = { review, use: uses[use], start, end: start + length, before, after, polarity, merit };
    issueMentions[issue]?.push(mention);
    uses[use].mentions.push(mention);
    uses[use].phrase.mentions.push(mention);
  }
  return review;
});

// As in the command: to list all of a group's phrases renames it, unless some of them stay.
function heirsOf(listed) {
  const heirs = new Map();
  for (const [name, members] of Map.groupBy(phrases.filter((each) => listed(each) !== IGNORE), (each) => each.saved)) {
    if (name === IGNORE || !members.every(listed)) continue;
    const votes = [...Map.groupBy(members, listed)].map(([heir, some]) => [heir, some.reduce((sum, { count }) => sum + count, 0)]);
    heirs.set(name, votes.some(([heir]) => heir === name) ? name : votes.sort((a, b) => b[1] - a[1])[0][0]);
  }
  return heirs;
}

// Any other listed phrase takes all its mentions along. The run has done so for its own edits.
function regroup(groups) {
  const listed = (phrase) => phrase.spellings.map((spelling) => groups.get(spelling)).find(Boolean);
  const isDone = (phrase) => listed(phrase) === phrase.saved && phrase.spellings.some((each) => data.edits?.groups[each] === phrase.saved);
  const heirs = heirsOf(listed);
  const movesAlone = (phrase) => listed(phrase) && listed(phrase) !== heirs.get(phrase.saved) && !isDone(phrase);
  const now = (phrase, saved) => (movesAlone(phrase) ? listed(phrase) : heirs.get(saved) ?? saved);
  phrases.forEach((phrase) => (phrase.group = now(phrase, phrase.saved)));
  uses.forEach((use) => (use.group = now(use.phrase, use.saved)));
  return heirs;
}

// Names to nodes, and the root. A node has a name, a parent, children, phrases and uses.
function buildTree({ groups, parents }) {
  const nodes = new Map();
  const node = (name) => nodes.get(name) ?? nodes.set(name, { name, children: [], phrases: [], uses: [] }).get(name);
  data.nodes.forEach(({ name, parent }) => (node(name).parent = parent < 0 ? null : node(data.nodes[parent].name)));
  let root = node(data.nodes[0].name);

  const heirs = regroup(groups);
  phrases.forEach((phrase) => phrase.group !== IGNORE && node(phrase.group).phrases.push(phrase));
  uses.forEach((use) => use.group !== IGNORE && node(use.group).uses.push(use));

  // A group that was renamed or merged hands on its place.
  let other = data.other;
  for (const [name, now] of heirs) {
    if (node(name).uses.length) continue;
    const [old, heir] = [node(name), node(now)];
    if (name === other) other = heir.parent === undefined ? heir.name : null;
    if (heir.parent === undefined || lineage(heir).includes(old)) heir.parent = old.parent;
    nodes.forEach((each) => each.parent === old && (each.parent = heir));
    if (old === root) root = heir;
  }

  const placed = (each) => Object.assign(each, { parent: each.parent === undefined ? root : each.parent });
  nodes.forEach(placed);
  for (const [name, above] of parents) {
    const [child, parent] = [placed(node(name)), above === TOP ? root : placed(node(above))];
    if (!lineage(parent).includes(child)) child.parent = parent;
  }
  nodes.forEach((each) => each.parent?.children.push(each));
  root.children = root.children.flatMap((child) => tidied(child, new Set(parents.values())));
  const all = below(root);
  all.forEach((each) => each.children.forEach((child) => (child.parent = each)));
  return { root, other, nodes: new Map(all.map((each) => [each.name, each])) };
}

// Headings with nothing below them go, and so do those with one child unless a person named them.
function tidied(node, wanted) {
  node.children = node.children.flatMap((child) => tidied(child, wanted));
  const stays = node.uses.length || node.children.length > (wanted.has(node.name) ? 0 : 1);
  return stays ? [node] : node.children;
}

const lineage = (node) => (node ? [node, ...lineage(node.parent)] : []);
const below = (node) => [node, ...node.children.flatMap(below)];
const usesOf = (node) => below(node).flatMap((each) => each.uses);
const mentionsOf = (item) => item.mentions ?? usesOf(item).flatMap((use) => use.mentions); // of an issue or a node

let tree = null;
const groupsNow = () => [...tree.nodes.values()].filter((node) => node.uses.length);

// The root's own mentions speak of the thing as a whole, and "other" of no one thing.
function topicsNow() {
  const topics = groupsNow().filter((node) => node !== tree.root && node.name !== tree.other);
  return topics.length ? topics : groupsNow();
}
