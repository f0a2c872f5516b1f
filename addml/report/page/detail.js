// The panel for the chosen node: its numbers, phrases, examples and corrections.

const MOST_CHIPS = 24;
let chosen = null;
let editing = null; // the phrase whose form is open
let allPhrases = false;

function show(node, focus) {
  [chosen, editing, allPhrases] = [node, null, false];
  for (const other of nodes) {
    other.row.classList.toggle("chosen", other === node);
    other.link.ariaCurrent = other === node ? "true" : null;
  }
  for (let above = nodes[node.parent]; above; above = nodes[above.parent]) fold(above, true);
  drawDetail();
  if (focus) {
    $("detail").focus({ preventScroll: true });
    const top = $("detail").getBoundingClientRect().top;
    if (top < 0 || top > innerHeight * 0.7) $("detail").scrollIntoView();
  }
}

function drawDetail() {
  const node = chosen;
  const edits = currentEdits();
  const members = below(node).filter((member) => member.own);
  members.sort((a, b) => sum(b.own.counts) - sum(a.own.counts));
  const total = sum(node.counts);
  const shares = [POSITIVE, NEGATIVE].map((i) => `${percent(node.counts[i], total)} ${SENTIMENTS[i]}`);
  const words = [...new Set(interleave(members.map((member) => member.own.words)))].slice(0, 12);
  const name = nameNow(node.name, edits);
  const parts = el("div", {},
    el("h2", {}, name === node.name ? name : `${name} (was ${node.name})`),
    el("p", {},
      `${plural(total, "mention")} in ${percent(node.reviews, data.reviews)} of reviews: ${shares.join(", ")}.`,
      node.rating !== null &&
        ` Reviews that criticise it rate ${node.rating.toFixed(2)}, against ${data.rating.toFixed(2)} overall.`),
    node.own && node.children.length > 0 &&
      hint(`That includes the groups below it. Its own phrases have ${plural(sum(node.own.counts), "mention")}.`),
    [NEGATIVE, POSITIVE].map((sentiment) => recurring(members, sentiment)),
    el("h3", {}, "Phrases (choose one to move or ignore it)"),
    chips(members, edits),
    editing && phraseForm(editing),
    words.length > 0 && [el("h3", {}, "Words that attention weighed"), el("p", {}, words.join(" · "))],
    data.by && segmentsOf(node),
    [NEGATIVE, POSITIVE, NEUTRAL].map((sentiment) => examples(members, sentiment)),
    node.own && [el("h3", {}, "Correct this group"), groupForm(node, name)]);
  $("detail").replaceChildren(parts);
}

const quotation = ([before, phrase, after], sentiment) =>
  el("blockquote", { className: `of-${SENTIMENTS[sentiment]}`, dir: "auto" }, before, el("mark", {}, phrase), after);

function recurring(members, sentiment) {
  const all = members.flatMap((member) => member.own.issues).filter(([side]) => side === sentiment);
  const largest = all.sort((a, b) => b[2] - a[2]).slice(0, sentiment === NEGATIVE ? 5 : 3);
  const items = largest.map(([, text, reviews, quote]) =>
    el("li", {}, el("b", {}, text), ` in ${plural(reviews, "review")}`, quotation(quote, sentiment)));
  const title = sentiment === NEGATIVE ? "Recurring complaints" : "Recurring praise";
  return items.length > 0 && [el("h3", {}, title), el("ul", { className: "recurring" }, items)];
}

function interleave(lists) {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, i) => lists.filter((l) => i < l.length).map((l) => l[i])).flat();
}

function chips(members, edits) {
  const entries = members.flatMap((m) => m.own.phrases.map((entry) => ({ entry, home: nameNow(m.name, edits) })));
  const matching = ({ entry }) => Number(Boolean(query) && entry[0].includes(query));
  entries.sort((a, b) => matching(b) - matching(a) || b.entry[1] - a.entry[1]);
  const shown = entries.slice(0, allPhrases ? undefined : MOST_CHIPS).map(({ entry, home }) => {
    const [phrase, count, variants] = entry;
    const target = edits.groups.get(phrase) ?? home;
    const chip = button([phrase, " ", el("small", {}, number(count)), target !== home && ` → ${target}`], () => {
      editing = entry;
      drawDetail();
      $("move-to").focus();
    }, target === home ? "" : "edited");
    return Object.assign(chip, { title: variants.length ? `also: ${variants.join(", ")}` : "" });
  });
  const more = button(`and ${number(entries.length - shown.length)} more`, () => {
    allPhrases = true;
    drawDetail();
    $("detail").querySelectorAll(".chips button")[MOST_CHIPS].focus();
  });
  return el("div", { className: "chips" }, shown, entries.length > shown.length && more);
}

function nameForm(id, label, value, verb, submit, extra) {
  const input = el("input", { id, value, required: true, pattern: ".*\\S.*", autocomplete: "off" });
  input.setAttribute("list", "group-names");
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value.trim());
    $("detail").focus({ preventScroll: true });
  };
  return el("form", { onsubmit }, el("label", { htmlFor: id }, label), input, el("button", {}, verb), extra);
}

function phraseForm(entry) {
  const to = (group) => {
    editing = null;
    move(entry, group);
  };
  return nameForm("move-to", `Move “${entry[0]}” to`, "", "Move", to, button("Ignore phrase", () => to(IGNORE)));
}

function groupForm(node, name) {
  const ignore = button("Ignore group", () => ignoreGroup(node));
  return nameForm("rename-to", "Name", name, "Rename", (to) => rename(node, to), ignore);
}

function examples(members, sentiment) {
  const all = interleave(members.map((member) => member.own.examples[sentiment]));
  const matching = all.filter((quote) => query && quote.join("").toLowerCase().includes(query));
  const quotes = (matching.length ? matching : all).slice(0, sentiment === NEUTRAL ? 2 : 6);
  return quotes.length > 0 && [
    el("h3", {}, ["Complaints", "Neutral", "Praise"][sentiment]),
    ...quotes.map((quote) => quotation(quote, sentiment)),
  ];
}

function segmentsOf(node) {
  const { labels, reviews, column, trend } = data.by;
  const [said, blamed] = [data.by.said[node.index], data.by.blamed[node.index]];
  const shares = (i) => [percent(said[i], reviews[i]), percent(blamed[i], reviews[i])];
  if (!trend) {
    const rows = labels.map((label, i) => [label, number(reviews[i]), ...shares(i)]);
    return [el("h3", {}, `By ${column}`), table(["", "reviews", "mention it", "criticise it"], rows)];
  }
  const heights = said.map((count, i) => count / Math.max(reviews[i], 1));
  const top = Math.max(...heights, 1e-9);
  const columns = labels.map((label, i) => {
    const title = `${label}: of ${plural(reviews[i], "review")}, ${shares(i).join(" mention it and ")} criticise it`;
    const blame = el("i", { className: "negative", style: `height:${(100 * blamed[i]) / Math.max(said[i], 1)}%` });
    return el("span", { title, role: "img", ariaLabel: title, style: `height:${(100 * heights[i]) / top}%` }, blame);
  });
  return [
    el("h3", {}, `Share of reviews by ${column}, up to ${percent(top, 1)}; criticism is striped`),
    el("div", { className: "columns" }, columns),
    el("p", { className: "hint ends" }, el("span", {}, labels[0]), el("span", {}, labels.at(-1))),
  ];
}
