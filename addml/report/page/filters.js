// The reviews that the page is about: all, or those of some segments, periods and ratings.

// A range is [first, last], or null for all. One for each column of --by, as positions in its choices.
const filter = { segments: data.by.map(() => null), ratings: null };
let view = null; // the chosen reviews that the page holds, how many they stand for, and their mean rating

const isFiltered = () => Boolean(filter.ratings) || filter.segments.some(Boolean);
const within = (range, value) => !range || (value !== null && range[0] <= value && value <= range[1]);
const isChosen = (review) => within(filter.ratings, review.rating) && filter.segments.every((range, by) => within(range, review.choices[by]));
const chosen = (mentions) => (isFiltered() ? mentions.filter(({ review }) => isChosen(review)) : mentions);
const scaled = (count) => Math.round((count * data.reviews) / reviews.length);
const segmentOf = (review, by) => Math.min(review.choices[by], data.by[by].labels.length - 1);
const isEstimated = () => isFiltered() && !data.complete;

function meanRating(some) {
  const rated = some.filter(({ rating }) => rating !== null);
  return rated.length ? rated.reduce((sum, { rating }) => sum + rating, 0) / rated.length : null;
}

function chooseReviews() {
  const held = reviews.filter(isChosen);
  view = isFiltered() ? { held, reviews: scaled(held.length), rating: meanRating(held) } : { held, reviews: data.reviews, rating: data.rating };
}

const ratingSteps = (() => {
  const given = [...new Set(reviews.map(({ rating }) => rating))].filter((rating) => rating !== null).sort((a, b) => a - b);
  if (given.length <= 21) return given;
  return Array.from({ length: 11 }, (_, i) => Number((data.scale[0] + (i * (data.scale[1] - data.scale[0])) / 10).toFixed(2)));
})();

// In words, as "airline: Acme; rated 1 to 2".
function filterWords() {
  const range = (values) => [...new Set(values)].join(" to ");
  const parts = filter.segments.map((own, by) => own && `${data.by[by].column}: ${range(own.map((i) => data.by[by].choices[i]))}`);
  return [...parts, filter.ratings && `rated ${range(filter.ratings)}`].filter(Boolean).join("; ");
}

function refilter(change) {
  const { id } = document.activeElement;
  change();
  writeAddress();
  redraw();
  ($(id) ?? $("filters").querySelector("select"))?.focus();
}

function chooser(id, ariaLabel, options, now, choose) {
  const onchange = ({ target }) => refilter(() => choose(options[target.selectedIndex][0]));
  return el("select", { id, ariaLabel, onchange }, options.map(([value, label]) => el("option", { selected: value === now }, label)));
}

// Two lists, for the first and the last. The whole range is no filter.
function rangeChooser(id, name, options, range, set) {
  const whole = [options[0][0], options.at(-1)[0]];
  const [first, last] = range ?? whole;
  const choose = (from, to) => set(from === whole[0] && to === whole[1] ? null : [from, to]);
  return el("span", {}, `${name} `,
    chooser(`${id}-from`, `${name} from`, options, first, (from) => choose(from, Math.max(from, last))), " to ",
    chooser(`${id}-to`, `${name} to`, options, last, (to) => choose(Math.min(first, to), to)));
}

function drawFilters() {
  const controls = data.by.map(({ column, choices, trend }, by) => {
    const [options, set] = [[...choices.entries()], (range) => (filter.segments[by] = range)];
    if (trend) return rangeChooser(`filter-${by}`, column, options, filter.segments[by], set);
    return el("span", {}, `${column} `, chooser(`filter-${by}`, column, [[null, "all"], ...options], filter.segments[by]?.[0] ?? null, (i) => set(i === null ? null : [i, i])));
  });
  if (ratingSteps.length > 1) {
    controls.push(rangeChooser("rating", "Rating", ratingSteps.map((step) => [step, String(step)]), filter.ratings, (range) => (filter.ratings = range)));
  }
  const clear = button("Show all", () => refilter(() => Object.assign(filter, { segments: data.by.map(() => null), ratings: null })));
  const estimate = isEstimated() && hint(`These counts are not exact: they are estimated from the ${plural(view.held.length, "review")} of this kind that the page holds.`);
  $("filters").hidden = !controls.length;
  fill("filters", controls, isFiltered() && clear, estimate);
}
