// The forms that make corrections.

// `submit` returns why it cannot be done, if so.
function nameForm(id, label, value, verb, submit, ...extras) {
  const input = el("input", { id, value, autocomplete: "off" });
  input.setAttribute("list", "node-names");
  const error = el("p", { className: "error", role: "alert" });
  const attempt = (action) => {
    error.textContent = action() || "";
    if (!error.textContent) $("detail").focus({ preventScroll: true });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => submit(input.value.trim()));
  };
  const others = extras.map(([text, action]) => button(text, () => attempt(action)));
  return el("form", { onsubmit }, el("label", { htmlFor: id }, label), input, el("button", {}, verb), others, error);
}

function phraseForm(phrase) {
  const read = ["Read", () => openEvidence(`“${phrase.text}”`, phrase.mentions)];
  const form = nameForm("move-to", `Move “${phrase.text}” to`, "", "Move", (name) => move(phrase, name),
    ["Ignore phrase", () => ignore([phrase])], read);
  const groups = new Set(uses.filter((use) => use.phrase === phrase).map((use) => use.group));
  const spread = groups.size > 1 && ` All ${number(phrase.count)} of its mentions go there; they are now in ${groups.size} groups.`;
  return [form, hint("Choose a group, or type a new name to start one.", spread)];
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
