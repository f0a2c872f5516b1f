// Criticism by segment or by period. An issue has the same figures as a node, and serves as one here.

const MOST_ROWS = 200;
const COLUMNS_AT_ONCE = 12; // a table no wider than a printed page
const MARKS = { 1: ["▲", "more"], "-1": ["▼", "less"] };
const CHANGES_SHOWN = 3;

const itemButton = (item) => (item.mentions ? issueButton(item) : link(item));

function segmentFigure(item, by, segment, label, properties = {}) {
  const list = ["segment", item.mentions ? "issue" : "topic", item.label ?? item.name, by, data.by[by].labels[segment]];
  return Object.assign(figure(label, list), properties);
}

function segmentCell(item, by, segment) {
  const { sizes, raising, flags } = segmentFigures(item, by);
  const mark = MARKS[flags?.[segment]];
  const label = [mark && `${mark[0]} `, (item.figures.estimated && sizes[segment] ? "≈" : "") + percent(raising[segment], sizes[segment])];
  return el("td", { className: mark?.[1] ?? "" }, raising[segment] ? segmentFigure(item, by, segment, label) : label);
}

// For a panel: the item by each column of --by.
function splits(item, isOpen = true) {
  return data.by.map(({ column, labels, trend }, by) => {
    if (trend) return trendChart(item, by);
    const { sizes, raising } = segmentFigures(item, by);
    const rows = [...labels.keys()].filter((i) => sizes[i]).map((i) => [labels[i], segmentCell(item, by, i), `${shown(item, raising[i])} of ${number(sizes[i])}`]);
    return rows.length > 1 && el("details", { open: isOpen }, el("summary", {}, `By ${column}`), table(`${item.name} by ${column}`, [column, item.mentions ? "Say it" : "Criticise it", "Reviews"], rows));
  });
}

function comparison({ labels, column, trend, ratings, words }, by) {
  const [sizes, held] = [segmentSizes(by), bySegment(view.held, by)];
  const isFlagged = (item) => segmentFigures(item, by).flags?.some(Boolean);
  const criticised = below(tree.root).filter((node) => node.figures.criticising);
  const every = [...issuesIn("complaints"), ...issuesIn("wishes")];
  const faults = every.filter((issue, rank) => rank < TO_FIX || isFlagged(issue));
  const [first, last] = (trend && filter.segments[by]) || [0, labels.length - 1];
  const columns = [...labels.keys()].slice(first, last + 1).filter((i) => trend || sizes[i]);
  const width = Math.ceil(columns.length / Math.ceil(columns.length / COLUMNS_AT_ONCE));
  const tables = [];
  for (let at = 0; at < columns.length; at += width) {
    const row = (name, cell) => [name, ...columns.slice(at, at + width).map(cell)];
    const fact = (name, cell) => row(name, (i) => el("td", { className: "fact" }, cell(i) ?? "–"));
    const indented = (node) => el("div", { style: `padding-left:${10 * (lineage(node).length - 1)}px` }, link(node));
    tables.push(table(`Criticism by ${column}`, row("Topic or issue", (i) => labels[i]), [
      fact("Reviews", (i) => number(sizes[i])),
      ...(data.rating === null ? [] : [fact("Mean rating", (i) => (isFiltered() ? meanRating(held[i]) : ratings[i])?.toFixed(2))]),
      ...(isFiltered() ? [] : [fact("Mean words", (i) => words[i]?.toFixed(0))]),
      ...faults.map((issue) => row(issueButton(issue), (i) => segmentCell(issue, by, i))),
      ...criticised.slice(0, MOST_ROWS).map((node) => row(indented(node), (i) => segmentCell(node, by, i))),
    ]));
  }
  const marks = isFiltered() ? "Marks of differences beyond chance are shown without a filter."
    : "▲ and ▼ mark those that differ from the other reviews beyond chance, allowing for length and for the number of comparisons.";
  const lacking = [[every.length - faults.length, "smaller issue"], [criticised.length - MOST_ROWS, "more topic"]].filter(([count]) => count > 0);
  return [
    el("h2", {}, `${trend ? "Trend" : "Comparison"} by ${column}`),
    hint(`The share of reviews that raise each issue, or criticise each topic with those below it. ${marks}`,
      lacking.length > 0 && ` Not shown: ${lacking.map((each) => plural(...each)).join(" and ")}. Open any of them for its own split.`),
    tables,
  ];
}

function drawComparisons() {
  $("comparison").hidden = !data.by.length;
  fill("comparison", data.by.map(comparison));
}

const changeItem = ([item, words]) => el("li", {}, !item.mentions && "Criticism of ", itemButton(item), ` ${words}.`);

function drawOverTime() {
  $("over-time").hidden = datedColumn < 0;
  const changed = changedOverTime();
  const more = changed.length > CHANGES_SHOWN && el("li", {}, figure(`All ${number(changed.length)}`, ["changes"]));
  fill("over-time-body", changed.length ? roving(el("ul", {}, changed.slice(0, CHANGES_SHOWN).map(changeItem), more)) : hint("No clear change in any complaint or topic."));
}
