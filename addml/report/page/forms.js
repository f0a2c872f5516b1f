// The forms that make corrections.

// `submit` returns why it cannot be done, if so.
function nameForm(id, label, value, verb, submit, ...extras) {
  const input = el("input", { id, value, autocomplete: "off" });
  input.setAttribute("list", "node-names");
  const error = el("p", { className: "error", role: "alert" });
  const attempt = (action) => {
    error.textContent = action() || "";
    if (!error.textContent && !$("evidence").open) $("detail").focus({ preventScroll: true });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => submit(input.value.trim().replace(/\s+/g, " ")));
  };
  const others = extras.map(([text, action]) => button(text, () => attempt(action)));
  return el("form", { onsubmit }, el("label", { htmlFor: id }, label), input, el("button", {}, verb), others, error);
}

function phraseForm(members) {
  const what = members.length > 1 ? plural(members.length, "phrase") : `“${members[0].text}”`;
  const read = ["Read", () => showList(["phrases", ...members.map(({ text }) => text)])];
  const form = nameForm("move-to", `Move ${what} to`, "", "Move", (name) => move(members, name),
    [members.length > 1 ? "Ignore phrases" : "Ignore phrase", () => ignore(members)], read);
  const groups = new Set(savedUses.filter((use) => members.includes(use.phrase)).map((use) => use.group));
  const count = members.reduce((sum, phrase) => sum + phrase.count, 0);
  const spread = groups.size > 1 && ` All ${number(count)} of ${members.length > 1 ? "their" : "its"} mentions go there; they are now in ${groups.size} groups.`;
  return [form, hint("Click more phrases to move them together. Choose a group, or type a new name to start one.", spread)];
}

let sentenceForms = 0;

// For one opinion, or for a search's match, which it adds as one. `done` gets it as it is then.
function sentenceForm(quoted, done) {
  const mention = quoted.use ? quoted : opinionAt(quoted);
  const options = JUDGEMENTS.map((label, i) => el("option", { value: SENTIMENTS[i], selected: i === mention.polarity }, label));
  const sentiment = el("select", { ariaLabel: "Sentiment" }, options);
  const isAdded = ({ review, start, group }) => review === mention.review && start === mention.start && tree.nodes.has(group);
  const finish = (refused) => refused || done(mention.use ? mention : [...addedMentions.values()].findLast(isAdded) ?? mention);
  const form = nameForm(`topic-${++sentenceForms}`, "Its topic", tree.nodes.has(mention.group) ? mention.group : "", "Save",
    (name) => finish(recode([mention], name, { sentiment: sentiment.value })),
    ...(mention.use ? [["No opinion", () => finish(strike(mention))]] : []));
  form.querySelector("input").after(sentiment);
  return form;
}

// Makes a topic of an issue's mentions, or of a search's.
function topicForm(mentions) {
  const make = (name) => {
    const refused = recode(mentions, name);
    if (refused) return refused;
    setQuery("");
    drawMatches();
    return choose(spelled(name), true);
  };
  const held = data.complete ? "" : " in this page";
  return nameForm("new-topic", `Make a topic of these${held}`, "", "Make", make);
}

function nodeForms(node) {
  const kind = node.uses.length ? "group" : "heading";
  const extras = node.phrases.length ? [["Ignore group", () => ignore(node.phrases)]] : [];
  const merge = (name) => (existing(name) ? rename(node, name) : `There is no “${name}” to merge with.`);
  return el("div", { className: "corrections" },
    el("h3", {}, `Correct this ${kind}`),
    nameForm("rename-to", "Name", node.name, "Rename", (name) => rename(node, name), ...extras),
    node !== tree.root && [
      nameForm("merge-into", "Merge into", "", "Merge", merge),
      nameForm("parent-to", "Parent", node.parent.name, "Set parent", (name) => setParent(node, name)),
    ]);
}
