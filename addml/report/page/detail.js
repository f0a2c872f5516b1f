// The panel for the chosen node: its numbers, what people say, its phrases and its corrections.

const MOST_CHIPS = 18;
let chosenName = null;
let editing = []; // the phrases whose form is open
let allPhrases = false;

// A search replaces the address as it is typed, and so leaves no step for Back.
function choose(name, focus, isTyped = false) {
  closeList();
  [chosenName, editing, allPhrases] = [name, [], false];
  lineage(tree.nodes.get(name).parent).forEach((node) => closed.delete(node.name));
  drawTree();
  drawDetail();
  writeAddress(isTyped);
  if (!focus) return;
  $("detail").focus({ preventScroll: true });
  const { top } = $("detail").getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) $("detail").scrollIntoView();
}

function drawDetail() {
  const node = tree.nodes.get(chosenName);
  const { figures } = node;
  const share = (count) => ` (${percent(count, view.reviews)})`;
  fill("detail",
    el("div", { className: "toolbar" },
      el("h2", {}, node.name, withChildren(node)),
      button("Copy", ({ target }) => copy(target, topicText(node)), { className: "copy", ariaLabel: `Copy ${node.name} as text` })),
    el("p", {},
      countButton(node), ` reviews mention it${share(figures.reviews)}, `,
      countButton(node, POSITIVE), ` praise it${share(figures.praising)} and `,
      countButton(node, NEGATIVE), ` criticise it${share(figures.criticising)}.`,
      figures.effect && !isFiltered() && ` Its critics rate ${points(figures.effect[0])} than like reviews do.`),
    [NEGATIVE, POSITIVE].map((polarity) => whatPeopleSay(node, polarity)),
    splits(node),
    el("h3", {}, "Phrases, with their mentions"),
    chips(usesOf(node)),
    editing.length > 0 && phraseForm(editing),
    figures.words.length > 0 && hint(`Words that attention weighed: ${figures.words.join(" · ")}`),
    nodeForms(node));
}

// The issues, each with its best quote; or, where nothing recurs, the best quotes.
function whatPeopleSay(node, polarity) {
  const [title, most] = polarity === NEGATIVE ? ["Complaints", 4] : ["Praise", 2];
  const items = issuesOf(node, polarity).slice(0, most).map((issue) => {
    const [best] = ranked(issue.mentions).fresh;
    const count = issueButton(issue, plural(issue.figures.reviews, "review"));
    return el("li", {}, el("b", {}, issue.name), " and the like, in ", count, best && quotation(best));
  });
  const quotes = ranked(items.length ? [] : judged(mentionsOf(node), polarity)).fresh.slice(0, most);
  if (!items.length && !(quotes.length && data.quotes)) return null;
  return [
    el("h3", {}, title, " ", Object.assign(countButton(node, polarity, "more"), { className: "figure more" })),
    items.length ? roving(el("ul", { className: "recurring" }, items)) : quotes.map((mention) => quotation(mention)),
  ];
}

function chips(own) {
  const members = [...Map.groupBy(own, (use) => use.phrase)].map(([phrase, some]) => (
    { phrase, count: sum(some.map((use) => (isFiltered() ? scaled(chosen(use.mentions).length) : use.count))) })).filter(({ count }) => count);
  const matching = ({ phrase }) => Number(matches(phrase.text));
  members.sort((a, b) => matching(b) - matching(a) || b.count - a.count);
  const some = members.slice(0, allPhrases ? undefined : MOST_CHIPS).map(({ phrase, count }) => {
    const open = () => {
      editing = editing.includes(phrase) ? editing.filter((each) => each !== phrase) : [...editing, phrase];
      drawDetail();
      ($("move-to") ?? $("detail")).focus({ preventScroll: editing.length !== 1 });
    };
    const title = phrase.spellings.length > 1 ? `also: ${phrase.spellings.slice(1).join(", ")}` : "";
    const className = phrase.group === phrase.saved ? "" : "edited";
    return button([phrase.text, " ", el("small", {}, number(count))], open, { title, className, ariaPressed: String(editing.includes(phrase)) });
  });
  const more = button(`and ${number(members.length - some.length)} more`, () => {
    allPhrases = true;
    drawDetail();
    $("detail").querySelectorAll(".chips button")[MOST_CHIPS].focus();
  });
  return roving(el("div", { className: "chips" }, some, members.length > some.length && more));
}
