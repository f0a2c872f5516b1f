// The totals, and the topics that hurt and that people love.

const HIGHLIGHTS = 6;
const COST = "Takes off the mean rating";

const link = (node) => button(node.name, () => choose(node.name, true), { className: "link" });
const withChildren = (node) => node.children.length > 0 && el("small", {}, ` with ${plural(below(node).length - 1, "topic")} below it`);
const linkByName = (name) => (tree.nodes.has(name) ? link(tree.nodes.get(name)) : name);

const scaleWords = () => `on a scale of ${data.scale[0]} to ${data.scale[1]}`;

function drawTotals() {
  const { figures } = tree.root;
  const tile = (value, label) => el("div", {}, el("b", {}, value), label);
  fill("totals",
    tile((isEstimated() ? "≈" : "") + number(view.reviews), isFiltered() ? `of ${plural(data.reviews, "review")}` : "reviews"),
    view.rating !== null && tile(view.rating.toFixed(2), `mean rating, ${scaleWords()}`),
    tile(countButton(tree.root, NEGATIVE, percent(figures.criticising, view.reviews)), "criticise something"),
    tile(countButton(tree.root, POSITIVE, percent(figures.praising, view.reviews)), "praise something"));
  const turned = data.isTurned && "In the file the lowest rating is the best. Here the scale is turned over, so higher is better.";
  fill("caveats", [data.leftOut, turned].filter(Boolean).join(" "));
}

// A topic that corrections have changed has no cost until the next run. It is ranked as if each of
// its critics cost what the others' do.
function priorities() {
  const topics = topicsNow().filter((node) => node.figures.criticising);
  const costed = topics.map((node) => node.figures).filter(({ cost }) => cost > 0);
  const total = (key) => costed.reduce((sum, figures) => sum + figures[key], 0);
  const usual = total("cost") / total("criticising") || 0;
  const cost = ({ figures }) => (figures.recounted ? usual * figures.criticising : Number(Math.max(figures.cost, 0).toFixed(3)));
  return topics.sort((a, b) => cost(b) - cost(a) || b.figures.criticising - a.figures.criticising);
}

function nameCell(node, polarity) {
  const own = issuesOf(node, polarity).slice(0, polarity === NEGATIVE ? 2 : 1).map((issue) => issueButton(issue));
  return [link(node), withChildren(node), el("span", { className: "issues" }, own)];
}

// Of an issue or a node, with a bar against the costliest of its peers.
function costCell({ figures: { cost, isCostEstimated } }, peers) {
  if (cost === null) return "–";
  const most = Math.max(...peers.map(({ figures }) => figures.cost), 1e-9);
  const bar = el("i", { className: "meter negative", style: `width:${(56 * Math.max(cost, 0)) / most}px` });
  return [bar, cost < 0.005 ? "under 0.01" : (isCostEstimated ? "≈" : "") + cost.toFixed(2)];
}

function effectCell({ figures: { effect, recounted } }) {
  if (!effect) return el("small", {}, recounted ? "after a rerun" : "too few to tell");
  return [points(effect[0]), el("small", { className: "interval" }, `likely ${signed(effect[1])} to ${signed(effect[2])}`)];
}

function drawPriorities() {
  const top = priorities().slice(0, HIGHLIGHTS);
  const rated = data.nodes.some((node) => node.effect) && !filter.ratings;
  const rows = top.map((node) => [
    nameCell(node, NEGATIVE),
    countButton(node, NEGATIVE),
    countButton(node, NEGATIVE, percent(node.figures.criticising, view.reviews)),
    ...(rated ? [effectCell(node), costCell(node, top)] : []),
  ]);
  const header = ["Topic", "Reviews criticising", "Share of all", ...(rated ? ["They rate", COST] : [])];
  const order = rated
    ? "Ranked by the share of critics times how much lower they rate. That allows for the other topics in the same review, " +
      `and has its 95% interval${isFiltered() ? "; it is that of the whole file" : ""}. It is association, not cause.`
    : "Ranked by the number of reviews.";
  fill("complaints-body", rows.length ? [table("What hurts", header, rows), hint(order)] : hint("No complaints found."));
}

function drawPraise() {
  const praised = topicsNow().filter((node) => node.figures.praising);
  const top = praised.sort((a, b) => b.figures.praising - a.figures.praising).slice(0, HIGHLIGHTS);
  const rows = top.map((node) => [
    nameCell(node, POSITIVE),
    countButton(node, POSITIVE),
    countButton(node, POSITIVE, percent(node.figures.praising, view.reviews)),
  ]);
  const header = ["Topic", "Reviews praising", "Share of all"];
  fill("praise-body", rows.length ? table("What they love", header, rows) : hint("No praise found."));
}
