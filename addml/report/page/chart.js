// An item's share over the periods.

const Z = 1.96;

// Wilson's 95% interval.
function interval(count, size) {
  const middle = (count + Z ** 2 / 2) / (size + Z ** 2);
  const margin = (Z * Math.sqrt((count * (size - count)) / size + Z ** 2 / 4)) / (size + Z ** 2);
  return [Math.max(middle - margin, 0), middle + margin];
}

function trendChart(item, by) {
  const { labels, column } = data.by[by];
  const { sizes, raising, spikes } = segmentFigures(item, by);
  const held = (count) => (item.figures.estimated ? (count * reviews.length) / data.reviews : count);
  const isDrawn = sizes.map((size) => held(size) >= data.trendTest.thin);
  const bounds = labels.map((_, i) => (isDrawn[i] ? interval(held(Math.min(raising[i], sizes[i])), held(sizes[i])) : [0, 0]));
  const top = Math.min(Math.max(Math.ceil(50 * Math.max(...bounds.flat())) / 50, 0.02), 1);
  const height = (share) => `${(100 * share) / top}%`;
  const [first, last] = filter.segments[by] ?? [0, labels.length - 1];
  const periods = [...labels.keys()].slice(first, last + 1);
  const columns = periods.map((i) => {
    if (!sizes[i]) return el("span", { className: "gap", title: `${labels[i]}: no reviews` });
    const ariaLabel = `${labels[i]}: ${number(raising[i])} of ${plural(sizes[i], "review")}${isDrawn[i] ? ` (${percent(raising[i], sizes[i])})` : ", too few to draw"}`;
    const marks = isDrawn[i] ? [
      el("i", { className: "negative", style: `height:${height(raising[i] / sizes[i])}` }),
      el("i", { className: "whisker", style: `bottom:${height(bounds[i][0])};height:${height(bounds[i][1] - bounds[i][0])}` }),
      spikes.includes(i) && el("b", {}, "spike"),
    ] : "few";
    return segmentFigure(item, by, i, marks, { ariaLabel, title: ariaLabel });
  });
  const step = Math.ceil(periods.length / 5);
  const ticks = (values) => values.map((value) => el("span", {}, value));
  const words = changeWords(item, by);
  return [
    el("h3", {}, `By ${column}`),
    el("div", { className: "chart" },
      el("span", { className: "y-name" }, item.mentions ? "Reviews that say it" : "Reviews that criticise it"),
      el("div", { className: "y-ticks" }, ticks([top, top / 2, 0].map((share) => `${Math.round(100 * share)}%`))),
      el("div", { className: "plot", style: `--periods:${periods.length}` },
        roving(el("div", { className: "columns" }, columns)),
        el("div", { className: "x-ticks" }, ticks(periods.map((i, at) => (at % step || (at > 0 && periods.length - at < step / 2) ? "" : labels[i])))))),
    el("p", { className: "verdict" }, words ? `It ${words}.` : "No clear change."),
    hint(`Lines show 95% intervals. A gap has no reviews, and “few” has under ${data.trendTest.thin}.`),
  ];
}
