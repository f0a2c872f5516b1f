// The corrections that a person can make. Each returns why it cannot be done, or else does it.

// A spelling that an earlier edit names must follow its phrase, or the two would come apart.
function assign(members, group) {
  const { groups } = currentEdits();
  const spellings = members.flatMap(({ spellings }) => spellings.filter((each, i) => !i || groups.has(each)));
  return spellings.map((spelling) => ["groups", spelling, group]);
}

function namesIn({ groups, parents, renames, codes }) {
  const coded = [...codes.values()].flat().map(({ group }) => group);
  return [...groups.values(), ...parents.keys(), ...parents.values(), ...renames.values(), ...coded].filter(Boolean);
}

// A typed name as it is already spelled, since "Price" and "price" are one; and as it is now called.
function spelled(typed) {
  const known = [...tree.nodes.keys(), ...data.nodes.map(({ name }) => name), ...namesIn(currentEdits())];
  return lastName(known.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed);
}

const existing = (typed) => tree.nodes.get(spelled(typed));

// The word with a meaning of its own that the command would read, if any. Only a parent can be a bare "top".
function special(name, ...bare) {
  const word = `(${name.toLowerCase().replace(/^[()[\]]+|[()[\]]+$/g, "")})`;
  return [TOP, AUTO].includes(name.toLowerCase()) || [IGNORE, ...bare].includes(word) ? word : "";
}

function refusal(name) {
  if (!name) return "Give a name.";
  return special(name) && `“${name}” has a meaning of its own. Choose another name.`;
}

function move(members, name) {
  return refusal(name) || act(assign(members, spelled(name)));
}

function ignore(members) {
  const leaving = new Set(members);
  if (phrases.every((phrase) => phrase.group === IGNORE || leaving.has(phrase))) return "At least one phrase must stay.";
  return act(assign(members, IGNORE));
}

function recode(mentions, name, changes = {}) {
  return refusal(name) || act(recodings(mentions, { group: spelled(name), ...changes }));
}

function strike(mention) {
  const others = groupsNow().flatMap(({ uses }) => uses).filter(({ phrase }) => phrase !== mention.use.phrase);
  return others.length ? act(recodings([mention], { group: IGNORE })) : "At least one phrase must stay.";
}

// The key under which a table of the edits has a name, or would have it.
const keyIn = (table, name) => [...table.keys()].find((key) => key.toLowerCase() === name.toLowerCase()) ?? name;

// To the name of another node, this merges the two.
function rename(node, typed) {
  const { parents, renames } = currentEdits();
  const isOwn = spelled(typed) === node.name;
  const name = isOwn ? typed : spelled(typed);
  if (refusal(typed) || name === node.name) return refusal(typed);
  if (name.toLowerCase() !== typed.toLowerCase()) return `“${typed}” is now called “${name}”. Choose that or another name.`;
  const changes = [["renames", keyIn(renames, node.name), name]];
  if (isOwn && name.toLowerCase() !== node.name.toLowerCase()) changes.unshift(["renames", keyIn(renames, name), name]);
  if (!isOwn && tree.nodes.has(name)) changes.push(...unhung(parents, node));
  chosenName = name;
  return act(changes);
}

const unhung = (parents, node) => [...parents.keys()].filter((key) => lastName(key) === node.name).map((key) => ["parents", key, AUTO]);

function setParent(node, typed) {
  const parent = special(typed, TOP) === TOP ? tree.root : existing(typed);
  if (!parent && refusal(typed)) return refusal(typed);
  if (lineage(parent).includes(node)) return `“${parent.name}” lies within “${node.name}”, so it cannot be its parent.`;
  const change = ["parents", keyIn(currentEdits().parents, node.name), parent === tree.root ? TOP : spelled(typed)];
  return act([...unhung(currentEdits().parents, node), change]);
}
