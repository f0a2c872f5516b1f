// The address holds the topic, the search, the filter and the open list, so that a link, a reload and Back work.

let openList = null; // a kind in LISTS, and its arguments

const issueNamed = (label) => issues.find((issue) => issue.label === label);
const itemNamed = (kind, name) => (kind === "issue" ? issueNamed(name) : tree.nodes.get(name));
const SIDES = { negative: "Criticism of", positive: "Praise for", all: "Mentions of" };

// For each kind of list, its title and what opens it.
const LISTS = {
  topic: (name, side) => [`${SIDES[side]} ${name}`, (title) => {
    const mentions = mentionsOf(tree.nodes.get(name));
    openEvidence(title, side === "all" ? mentions : judged(mentions, SENTIMENTS.indexOf(side)));
  }],
  segment: (kind, name, by, label) => [`${kind === "issue" ? "" : "Criticism of "}${itemNamed(kind, name).name}: ${label}`, (title) => {
    const [item, segment] = [itemNamed(kind, name), data.by[by].labels.indexOf(label)];
    openEvidence(title, judged(mentionsOf(item), item.polarity ?? NEGATIVE).filter(({ review }) => segmentOf(review, by) === segment));
  }],
  phrases: (...texts) => [texts.length > 1 ? plural(texts.length, "phrase") : `“${texts[0]}”`, (title) => (
    openEvidence(title, texts.flatMap((text) => bySpelling.get(text).mentions)))],
  issue: (label) => [issueNamed(label).name, () => openIssue(issueNamed(label))],
  issues: (list) => [ISSUE_LISTS[list].title, () => openIssues(list)],
  changes: () => ["Over time", (title) => {
    const text = asText([title, ...changedOverTime().map(([item, words]) => `- ${item.name} ${words}.`)], sourceText());
    openDialog(title, text, roving(el("ul", {}, changedOverTime().map(changeItem))));
  }],
  search: () => [queryTitle(), openMatches],
  urgent: () => ["Read these first", openUrgent],
};

function drawList() {
  const [title, open] = LISTS[openList[0]](...openList.slice(1));
  open(title);
}

function showList(list) {
  openList = list;
  drawList();
  writeAddress();
}

// A number or a name that opens a list.
function figure(label, list) {
  return button(label, () => showList(list), { className: "figure", title: `Read: ${LISTS[list[0]](...list.slice(1))[0]}` });
}

function closeList() {
  openList = null;
  $("evidence").close();
}

function writeAddress(isReplacing = false) {
  const address = new URLSearchParams([["topic", chosenName], ...(query ? [["search", query]] : [])]);
  filter.segments.forEach((range, by) => new Set(range ?? []).forEach((i) => address.append(`by ${data.by[by].column}`, data.by[by].choices[i])));
  filter.ratings?.forEach((rating) => address.append("rating", rating));
  openList?.forEach((part) => address.append("list", part));
  if (location.hash === `#${address}` || location.protocol === "about:") return; // a notebook's frame has no history
  history[isReplacing ? "replaceState" : "pushState"](null, "", `#${address}`);
}

// What an address names and this run lacks is left out.
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const range = (values) => (values.length ? [values[0], values.at(-1)] : null);
  filter.segments = data.by.map(({ column, choices }) => range(address.getAll(`by ${column}`).map((label) => choices.indexOf(label)).filter((i) => i >= 0)));
  filter.ratings = range(address.getAll("rating").map(Number).filter(Number.isFinite));
  chosenName = address.get("topic");
  setQuery(address.get("search") ?? "");
  redraw();
  openList = address.getAll("list");
  try {
    drawList();
  } catch {
    closeList();
  }
}
