// A topic's or an issue's counts by segment and by period, and whether it grew.

const datedColumn = data.by.findIndex(({ trend }) => trend);
const raisingReviews = (item) => [...reviewsOf(judged(mentionsOf(item), item.polarity ?? NEGATIVE))];
const sum = (values) => values.reduce((total, value) => total + value, 0);

function bySegment(some, by) {
  const groups = Map.groupBy(some, (review) => segmentOf(review, by));
  return data.by[by].labels.map((_, i) => groups.get(i) ?? []);
}

const segmentSizes = (by) => (isFiltered() ? bySegment(view.held, by).map(({ length }) => scaled(length)) : data.by[by].reviews);

// The run's own figures, where the item and the reviews are the run's. Else they are counted here, with no marks.
function segmentFigures(item, by) {
  const { row } = item.figures;
  const { raising, flags, trends, spikes, reviews: sizes, trend } = data.by[by];
  if (row !== undefined) return { sizes, raising: raising[row], flags: flags[row], trend: trends[row], spikes: spikes[row] };
  item.figures.bySegment ??= [];
  const count = (own) => ({ sizes: segmentSizes(by), raising: bySegment(own, by).map(({ length }) => scaled(length)), trend: trend ? testTrend(own, by) : 0, spikes: [] });
  return (item.figures.bySegment[by] ??= count(raisingReviews(item)));
}

// The command's test for trend, with Bonferroni's correction in place of Holm's.
function testTrend(raising, by) {
  const dated = (some) => some.filter((review) => review.choices[by] >= 0);
  view.times ??= [];
  const { time, bands } = (view.times[by] ??= timesOf(dated(view.held), by));
  let [slope, variance] = [0, 0];
  for (const [band, own] of Map.groupBy(dated(raising), (review) => review.band)) {
    const { count, mean, spread } = bands.get(band);
    slope += sum(own.map((review) => time[review.choices[by]] - mean));
    variance += (spread * own.length * (count - own.length)) / Math.max(count * (count - 1), 1);
  }
  const isClear = dated(raising).length >= data.trendTest.leastRaising && variance > 0 && Math.abs(slope) > data.trendTest.z * Math.sqrt(variance);
  return isClear ? Math.sign(slope) : 0;
}

// Each period's mean rank, and the count, mean and spread of those in each band of length.
function timesOf(some, by) {
  let passed = 0;
  const time = bySegment(some, by).map(({ length }) => (passed += length) - length / 2);
  const bands = [...Map.groupBy(some, ({ band }) => band)].map(([band, own]) => {
    const times = own.map((review) => time[review.choices[by]]);
    const mean = sum(times) / times.length;
    return [band, { count: times.length, mean, spread: sum(times.map((each) => (each - mean) ** 2)) }];
  });
  return { time, bands: new Map(bands) };
}

// The shares in the earlier half of the reviews and in the later, without any spike.
function halves({ sizes, raising, spikes }) {
  const kept = (values) => values.map((value, i) => (spikes.includes(i) ? 0 : value));
  const [all, found] = [kept(sizes), kept(raising)];
  const isEarly = all.map((size, i) => sum(all.slice(0, i)) + size / 2 <= sum(all) / 2);
  const share = (side) => percent(...[found, all].map((values) => sum(values.filter((_, i) => isEarly[i] === side))));
  return [share(true), share(false)];
}

// As "rose, from 3.0% of the earlier reviews to 9.1% of the later"; empty if nothing is clear.
function changeWords(item, by = datedColumn) {
  const figures = segmentFigures(item, by);
  const [early, late] = halves(figures);
  const trend = figures.trend !== 0 && `${figures.trend > 0 ? "rose" : "fell"}, from ${early} of the earlier reviews to ${late} of the later`;
  const spike = figures.spikes.length > 0 && `spiked in ${figures.spikes.map((i) => data.by[by].labels[i]).join(", ")}`;
  return [trend, spike].filter(Boolean).join(", and ");
}

// The complaints, wishes and topics that rose, fell or spiked, each with its words.
function changedOverTime() {
  if (datedColumn < 0) return [];
  const items = [...issuesIn("complaints"), ...issuesIn("wishes"), ...priorities()];
  const falls = (item) => segmentFigures(item, datedColumn).trend < 0;
  return items.map((item) => [item, changeWords(item)]).filter(([, words]) => words).sort(([a], [b]) => falls(a) - falls(b));
}
