// Criticism by segment or by period. An issue has the same figures as a node, and serves as one here.

const MOST_ROWS = 20;
const COLUMNS_AT_ONCE = 12; // a table no wider than a printed page
const MARKS = { 1: ["▲", "more"], "-1": ["▼", "less"] };

function segmentFigure(node, segment, label, properties = {}) {
  const title = `${node.mentions ? "" : "Criticism of "}${node.name}: ${data.by.labels[segment]}`;
  const mentions = () => judged(mentionsOf(node), node.polarity ?? NEGATIVE).filter(({ review }) => review.segment === segment);
  return Object.assign(figure(label, title, mentions), properties);
}

function segmentCell(node, segment) {
  const [count, mark] = [node.figures.bySegment[segment], MARKS[node.figures.flags?.[segment]]];
  const share = (node.figures.estimated ? "≈" : "") + percent(count, data.by.reviews[segment]);
  return el("td", { className: mark?.[1] ?? "" }, count ? segmentFigure(node, segment, [mark && `${mark[0]} `, share]) : share);
}

function drawComparison() {
  const { labels, column, trend, note, ratings, words } = data.by;
  const isFlagged = (node) => node.figures.flags?.some(Boolean);
  const topics = priorities().filter((node, rank) => rank < MOST_ROWS || isFlagged(node));
  const faults = [...issuesIn("complaints"), ...issuesIn("wishes")].filter((issue, rank) => rank < TO_FIX || isFlagged(issue));
  const width = Math.ceil(labels.length / Math.ceil(labels.length / COLUMNS_AT_ONCE));
  const tables = [];
  for (let first = 0; first < labels.length; first += width) {
    const segments = [...labels.keys()].slice(first, first + width);
    const row = (name, cell) => [name, ...segments.map(cell)];
    const fact = (name, cell) => row(name, (i) => el("td", { className: "fact" }, cell(i) ?? "–"));
    tables.push(table(`Criticism by ${column}`, row("Topic or issue", (i) => labels[i]), [
      fact("Reviews", (i) => number(data.by.reviews[i])),
      ...(data.rating === null ? [] : [fact("Mean rating", (i) => ratings[i]?.toFixed(2))]),
      fact("Mean words", (i) => words[i]?.toFixed(0)),
      ...topics.map((node) => row([link(node), withChildren(node)], (i) => segmentCell(node, i))),
      ...faults.map((issue) => row(issueButton(issue), (i) => segmentCell(issue, i))),
    ]));
  }
  $("comparison").hidden = false;
  fill("comparison",
    el("h2", {}, `${trend ? "Trend" : "Comparison"} by ${column}`),
    hint("The share of reviews that criticise each topic, or raise each issue. ▲ and ▼ mark those that differ from the other reviews " +
      `beyond chance, allowing for length and for the number of comparisons. ${note}`),
    tables);
}

function trendChart(node) {
  const { labels, column } = data.by;
  const shares = node.figures.bySegment.map((count, i) => count / Math.max(data.by.reviews[i], 1));
  const top = Math.max(Math.ceil(50 * Math.max(...shares)) / 50, 0.02);
  const columns = labels.map((label, i) => {
    const mark = MARKS[node.figures.flags?.[i]];
    const bar = el("i", { className: "negative", style: `height:${(100 * shares[i]) / top}%` });
    const ariaLabel = `${label}: ${percent(shares[i], 1)} of ${plural(data.by.reviews[i], "review")}`;
    return segmentFigure(node, i, [mark?.[0], bar], { ariaLabel, title: ariaLabel });
  });
  const ticks = (values) => values.map((value) => el("span", {}, value));
  return [
    el("h3", {}, "Trend"),
    el("div", { className: "chart" },
      el("span", { className: "y-name" }, node.mentions ? "Reviews that say it" : "Reviews that criticise it"),
      el("div", { className: "y-ticks" }, ticks([top, top / 2, 0].map((share) => `${Math.round(100 * share)}%`))),
      roving(el("div", { className: "columns" }, columns)),
      el("div", { className: "x-ticks" }, ticks([labels[0], labels[(labels.length - 1) >> 1], labels.at(-1)])),
      el("span", { className: "x-name" }, column)),
  ];
}
