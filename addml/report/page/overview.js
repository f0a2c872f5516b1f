// The rest of the page: totals, highlights, the tree, search, comparisons and doubts.

const HIGHLIGHTS = 5;
const ROWS_AT_FIRST = 22;
let query = "";

function drawTotals() {
  const root = nodes[0];
  $("totals").append(
    `${plural(data.reviews, "review")}, ${percent(root.reviews, data.reviews)} of them covered by this tree. `,
    `${plural(sum(root.counts), "mention")} of ${plural(data.phrases, "phrase")} in ${plural(data.groups, "group")}.`,
    data.rating === null ? "" : ` Mean rating ${data.rating.toFixed(2)}.`);
  const method = "Groups and sentiment are automatic, and some will be wrong. Highlights rank groups by how " +
    "many mentions have that sentiment, times the share that do.";
  $("notes").append(el("ul", {}, [...data.notes, method].map((note) => el("li", {}, note))));
}

// The root's own phrases speak of the thing as a whole, and "other" of no one thing.
const isTopic = (node) => groups.length === 1 || (node.index > 0 && node.name !== data.other);

function highlights(sentiment) {
  const weight = ({ own }) => own.counts[sentiment] ** 2 / sum(own.counts);
  const candidates = groups.filter((node) => weight(node) > 0 && isTopic(node));
  return candidates.sort((a, b) => weight(b) - weight(a)).slice(0, HIGHLIGHTS);
}

function commonest(issues, sentiment) {
  const texts = issues.filter(([side]) => side === sentiment).slice(0, 2).map(([, text]) => `“${text}”`);
  return texts.length > 0 && el("small", { className: "issues" }, texts.join(", "));
}

function drawSuggestions() {
  const rows = data.suggestions.map(({ topic, mentions, phrases }) =>
    el("li", {}, el("b", {}, topic), ` (${plural(mentions, "mention")}): ${phrases.join(", ")}`));
  $("suggestions").hidden = false;
  $("suggestions").append(el("ul", {}, rows));
}

function drawHighlights(id, sentiment, noun) {
  const rated = sentiment === NEGATIVE && data.rating !== null;
  const rows = highlights(sentiment).map(({ name, own }) => [
    [link(name), commonest(own.issues, sentiment)], number(own.counts[sentiment]), percent(own.counts[sentiment], sum(own.counts)),
    ...(rated ? [own.rating?.toFixed(2) ?? "–"] : []),
  ]);
  const header = ["", noun, "of its mentions", ...(rated ? [`critics’ rating (all: ${data.rating.toFixed(2)})`] : [])];
  $(id).append(rows.length ? table(header, rows) : hint(`No ${noun} found.`));
}

function fold(node, open) {
  if (!node.children.length) return;
  node.list.hidden = !open;
  Object.assign(node.toggle, { textContent: open ? "▾" : "▸", ariaExpanded: String(open) });
}

function branch(node) {
  node.list = el("ul", {}, node.children.map(branch));
  node.toggle = node.children.length
    ? Object.assign(button("", () => fold(node, node.list.hidden), "fold"), { ariaLabel: `Open or close ${node.name}` })
    : el("span", { className: "fold" });
  node.link = button(node.name, () => show(node, true), "link");
  node.link.onkeydown = (event) => steer(node, event);
  const count = el("span", { className: "number" }, number(sum(node.counts)));
  node.row = el("div", { className: "row" }, node.toggle, node.link, bar(node.counts), count);
  fold(node, false);
  return (node.item = el("li", {}, node.row, node.children.length > 0 && node.list));
}

function steer(node, event) {
  const visible = nodes.filter((other) => other.row.offsetParent);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = visible[visible.indexOf(node) + step];
  if (next) {
    next.link.focus();
    show(next, false);
  } else if (event.key === "ArrowRight" || event.key === "ArrowLeft") fold(node, event.key === "ArrowRight");
  else return;
  event.preventDefault();
}

// Open the largest nodes while the tree still fits on a screen.
function openLargest() {
  let rows = 1;
  nodes.forEach((node) => fold(node, false));
  for (const node of [...nodes].sort((a, b) => sum(b.counts) - sum(a.counts))) {
    const reachable = node.index === 0 || !nodes[node.parent].list.hidden;
    if (node.index === 0 || (reachable && rows + node.children.length <= ROWS_AT_FIRST)) {
      fold(node, true);
      rows += node.children.length;
    }
  }
}

function search() {
  query = $("search").value.trim().toLowerCase();
  const has = (texts) => texts.some((text) => text.toLowerCase().includes(query));
  const byPhrase = nodes.filter(({ name, own }) => has(own ? [name, ...own.phrases.flatMap(([p, , v]) => [p, ...v])] : []));
  const byExample = groups.filter(({ own }) => has(own.examples.flat().map((quote) => quote.join(""))));
  const hits = byPhrase.length ? byPhrase : byExample;
  nodes.forEach((node) => (node.item.hidden = Boolean(query)));
  for (let node of query ? hits : []) {
    for (; node; node = nodes[node.parent]) {
      node.item.hidden = false;
      fold(node, true);
    }
  }
  $("matches").textContent = query ? `${plural(hits.length, "group")} found` : "";
  if (!query) openLargest();
  show(query && hits.length ? hits[0] : chosen, false);
}

function drawComparison() {
  const { labels, reviews, column, trend, note } = data.by;
  const top = [...groups].sort((a, b) => sum(b.counts) - sum(a.counts)).filter(isTopic);
  const holder = el("div", {});
  const draw = () => {
    const counts = data.by[choice.value];
    const rows = top.slice(0, 20).map((node) => {
      const shares = counts[node.index].map((count, i) => count / Math.max(reviews[i], 1));
      const most = Math.max(...shares, 1e-9);
      const tint = choice.value === "blamed" ? "232,137,74" : "90,160,220";
      return [link(node.name), ...shares.map((share, i) =>
        el("td", { style: `background:rgba(${tint},${(0.6 * share) / most})` }, percent(counts[node.index][i], reviews[i])))];
    });
    holder.replaceChildren(table(["", ...labels], [["reviews", ...reviews.map(number)], ...rows]));
  };
  const choice = el("select", { onchange: draw, ariaLabel: "What to compare" },
    el("option", { value: "blamed" }, "criticise"), el("option", { value: "said" }, "mention"));
  $("comparison").hidden = false;
  $("comparison").append(el("h2", {}, `${trend ? "Trend" : "Comparison"} by ${column}`),
    hint(["The share of reviews that ", choice, ` each aspect. ${note}`]), holder);
  draw();
}

function drawChanges() {
  const { reviews, groups: all, themes } = data.changes;
  const shift = ([, then, now], i) => now[i] / data.reviews - then[i] / reviews;
  const pair = ([, then, now], i) => `${percent(then[i], reviews)} → ${percent(now[i], data.reviews)}`;
  const side = (title, sign) => {
    const size = (row) => sign * (shift(row, 0) + shift(row, 1));
    const rows = all.filter((row) => size(row) > 0).sort((a, b) => size(b) - size(a)).slice(0, 6);
    const cells = rows.map((row) => [link(row[0]), pair(row, 0), pair(row, 1)]);
    return el("div", {}, rows.length ? table([title, "mentioned", "criticised"], cells) : hint(`Nothing ${title.toLowerCase()}.`));
  };
  $("changes").hidden = false;
  $("changes").append(
    hint(`Shares of ${plural(reviews, "review")} then and ${number(data.reviews)} now. Small shifts may be chance.`),
    el("div", { className: "highlights" }, side("Rose", 1), side("Fell", -1)),
    el("h3", {}, "New themes"),
    themes.length ? el("div", { className: "chips" }, themes.map(link)) : hint("None."));
}

function drawDoubts(edits) {
  const homes = new Map(groups.flatMap((node) => node.own.phrases.map((entry) => [entry[0], { entry, node }])));
  const items = data.doubts.filter(([phrase]) => homes.has(phrase)).map(([phrase, alternatives]) => {
    const { entry, node } = homes.get(phrase);
    const to = (label, group) => button(label, () => move(entry, group));
    const choices = edits.groups.has(phrase) ? `→ ${edits.groups.get(phrase)}` : [
      to("Keep", nameNow(node.name, edits)),
      ...alternatives.map((name) => to(`Move to ${nameNow(name, edits)}`, nameNow(name, edits))),
      to("Ignore", IGNORE),
    ];
    return el("li", {}, el("span", {}, el("b", {}, phrase), ` (${number(entry[1])}) is in ${node.name}`), choices);
  });
  $("doubts").hidden = !items.length;
  $("doubts").querySelector("ul")?.remove();
  $("doubts").append(el("ul", {}, items));
}

// Redraw all that a correction can change.
function refresh() {
  const edits = currentEdits();
  const names = new Set([...groups.map((node) => nameNow(node.name, edits)), ...edits.groups.values()]);
  $("group-names").replaceChildren(...[...names].sort().map((value) => el("option", { value })));
  nodes.forEach((node) => (node.link.textContent = nameNow(node.name, edits)));
  drawDoubts(edits);
  drawDetail();
}

drawTotals();
drawHighlights("complaints", NEGATIVE, "complaints");
drawHighlights("praise", POSITIVE, "compliments");
$("tree").append(branch(nodes[0]));
openLargest();
if (data.by) drawComparison();
if (data.changes) drawChanges();
if (data.suggestions.length) drawSuggestions();
$("search").oninput = search;
$("expand").onclick = () => {
  const open = $("expand").textContent === "Open all";
  nodes.forEach((node) => fold(node, open || node.index === 0));
  $("expand").textContent = open ? "Close all" : "Open all";
};
show(highlights(NEGATIVE)[0] ?? nodes[0], false);
refresh();
