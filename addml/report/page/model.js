// The run's data, and the tree as the corrections so far leave it.

const data = JSON.parse(document.getElementById("data").textContent);
const IGNORE = "(ignore)";
const TOP = "(top)";

const phrases = data.phrases.map(([node, count, ...spellings], index) => (
  { index, count, spellings, text: spellings[0], saved: data.nodes[node]?.name ?? IGNORE, mentions: [] }));
const bySpelling = new Map(phrases.flatMap((phrase) => phrase.spellings.map((spelling) => [spelling, phrase])));

const reviews = data.held.map(([id, rating, segment, text, numbers]) => {
  const review = { id, rating, segment, text };
  for (let at = 0; at < numbers.length; at += 6) {
    const [phrase, start, length, polarity, merit, issue] = numbers.slice(at, at + 6);
    phrases[phrase].mentions.push({ review, start, end: start + length, polarity, merit, issue });
  }
  return review;
});

// Names to nodes, and the root. A node has a name, a parent, children and phrases.
function buildTree({ groups, parents }) {
  const nodes = new Map();
  const node = (name) => nodes.get(name) ?? nodes.set(name, { name, children: [], phrases: [] }).get(name);
  data.nodes.forEach(({ name, parent }) => (node(name).parent = parent < 0 ? null : node(data.nodes[parent].name)));
  let root = node(data.nodes[0].name);

  const listed = (phrase) => phrase.spellings.map((spelling) => groups.get(spelling)).find(Boolean);
  phrases.forEach((phrase) => (phrase.group = listed(phrase) ?? phrase.saved));
  const kept = phrases.filter((phrase) => phrase.group !== IGNORE);
  kept.forEach((phrase) => node(phrase.group).phrases.push(phrase));

  // As in the command: a group that is listed whole under another name hands on its place.
  let other = data.other;
  for (const [name, members] of Map.groupBy(kept, (phrase) => phrase.saved)) {
    if (name === IGNORE || node(name).phrases.length) continue;
    const [old, heir] = [node(name), node(members[0].group)];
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
  const stays = node.phrases.length || node.children.length > (wanted.has(node.name) ? 0 : 1);
  return stays ? [node] : node.children;
}

const lineage = (node) => (node ? [node, ...lineage(node.parent)] : []);
const below = (node) => [node, ...node.children.flatMap(below)];
const phrasesOf = (node) => below(node).flatMap((each) => each.phrases);
const mentionsOf = (node) => phrasesOf(node).flatMap((phrase) => phrase.mentions);

let tree = null;
const groupsNow = () => [...tree.nodes.values()].filter((node) => node.phrases.length);

// The root's own phrases speak of the thing as a whole, and "other" of no one thing.
function topicsNow() {
  const topics = groupsNow().filter((node) => node !== tree.root && node.name !== tree.other);
  return topics.length ? topics : groupsNow();
}
