// Corrections of single sentences. A code is a row of the edits: { sentence, phrase, group, sentiment, issue, start }.

const asCode = ([sentence, phrase, group, sentiment, issue, start]) => ({ sentence, phrase, group, sentiment, issue, start });
const savedCodes = Map.groupBy((data.edits?.codes ?? []).map(asCode), ({ sentence }) => textKey(sentence));
const addedMentions = new Map(); // by review and place, so that one stays the same between drawings

// Where a code's phrase may stand in a sentence. A code counts its start in code points.
function placesOf({ phrase, start }, { text, first }) {
  const [lower, wanted] = [text.replaceAll("İ", "I").toLowerCase(), phrase.replaceAll("İ", "I").toLowerCase()];
  const given = start === null ? -1 : [...text].slice(0, start).join("").length;
  const every = [];
  for (let at = lower.indexOf(wanted); at >= 0; at = lower.indexOf(wanted, at + 1)) every.push(at);
  const whole = every.filter((at) => !/[\p{L}\p{N}]/u.test((lower[at - 1] ?? "") + (lower[at + wanted.length] ?? "")));
  const starts = every.includes(given) ? [given] : whole.length ? whole : every.slice(0, 1);
  return starts.map((at) => ({ start: first + at, end: first + at + wanted.length }));
}

// Gives the sentence's mentions their codes, and returns those that are added. What only the
// network can tell, such as the sentiment of an added opinion, waits for the rerun.
function decide(codes, sentence) {
  const overlaps = (a, b) => a.start < b.end && b.start < a.end;
  const [free, added] = [new Set(sentence.mentions), []];
  for (const code of codes.filter(({ phrase }) => phrase).sort((a, b) => a.phrase.length - b.phrase.length)) {
    const places = placesOf(code, sentence);
    const place = places.find((each) => [...free].some((mention) => overlaps(mention, each))) ?? places[0];
    const exact = [...free].find(({ start, end }) => start === place?.start && end === place.end);
    const taken = exact ? [exact] : [...free].filter((mention) => place && overlaps(mention, place));
    taken.forEach((mention) => free.delete(Object.assign(mention, { code })));
    if (place && !taken.length && code.sentiment && code.group && code.group !== IGNORE) added.push(addedMention(sentence, place, code));
  }
  const wholes = codes.filter(({ phrase }) => !phrase);
  const giving = wholes.filter(({ group }) => group !== IGNORE);
  if (giving.length < 2) free.forEach((mention) => (mention.code = giving[0] ?? wholes[0]));
  return added;
}

function addedMention({ review, first, last }, { start, end }, code) {
  const text = review.text.slice(start, end).toLowerCase();
  const phrase = bySpelling.get(text) ?? { spellings: [text], text, count: 0, mentions: [] };
  const key = `${reviews.indexOf(review)} ${start} ${end} ${code.group}`;
  if (!addedMentions.has(key)) addedMentions.set(key, { review, start, end, before: start - first, after: last - end, merit: 0, use: { phrase } });
  return Object.assign(addedMentions.get(key), { code });
}

// The uses once the page's codes have taken mentions out of theirs. Each mention gets its group and polarity.
function recodedUses(codes, named) {
  savedUses.forEach((use) => use.mentions.forEach((mention) => (mention.code = null)));
  const own = [...codes].filter(([key, list]) => list !== savedCodes.get(key) && list[0].group !== AUTO);
  const added = own.flatMap(([key, list]) => sentencesWithKey(key).flatMap((sentence) => decide(list, sentence)));
  const alone = (mention, index) => ({ index, count: 1, phrase: mention.use.phrase, group: mention.group, mentions: [mention] });
  for (const mention of [...savedUses.flatMap((use) => use.mentions), ...added]) {
    const { code, use, isCoded } = mention;
    mention.group = code?.group ? named(code.group) : isCoded ? named(use.saved) : use.group;
    mention.polarity = code?.sentiment ? SENTIMENTS.indexOf(code.sentiment) : mention.savedPolarity;
  }
  const parted = savedUses.flatMap((use) => {
    const stays = (mention) => mention.group === use.group && mention.polarity === mention.savedPolarity;
    const leaving = use.mentions.filter((mention) => !stays(mention));
    if (!leaving.length) return [use];
    const rest = { ...use, index: `${use.index} less ${leaving.length}`, count: use.count - leaving.length, mentions: use.mentions.filter(stays) };
    return [...(rest.count ? [rest] : []), ...leaving.map((mention, i) => alone(mention, `${use.index}.${i} ${mention.polarity}`))];
  });
  return [...parted, ...added.map((mention, i) => alone(mention, `added ${i}`))];
}

const sentenceAround = ({ review, start }) => sentencesOf(review).find(({ first, last }) => first <= start && start < last);

function codeOf(mention, { text, first }, changes = {}) {
  const phrase = mention.review.text.slice(mention.start, mention.end);
  const issue = data.issues[mention.issue]?.isNamed ? data.issues[mention.issue].label : "";
  const start = [...text.slice(0, mention.start - first)].length;
  return { sentence: text, phrase, group: mention.group, sentiment: SENTIMENTS[mention.polarity], issue, start, ...changes };
}

// The changes that give these mentions a new group or sentiment. A search's match is added as one.
// A sentence that the run has codes for is spelled out whole, since those may not name its phrases.
function recodings(mentions, changes) {
  const [{ codes }, lists] = [currentEdits(), new Map()];
  for (const mention of mentions) {
    const sentence = sentenceAround(mention);
    const [key, code] = [textKey(sentence.text), codeOf(mention, sentence, changes)];
    const isSaved = codes.has(key) && codes.get(key) === savedCodes.get(key);
    const list = [...(lists.get(key) ?? (isSaved ? sentence.mentions.map((each) => codeOf(each, sentence)) : codes.get(key) ?? []))].filter(({ group }) => group !== AUTO);
    const isSame = (other) => other.phrase && placesOf(other, sentence).some(({ start }) => start === mention.start) && textKey(other.phrase) === textKey(code.phrase);
    const at = [list.findIndex((other) => isSame(other) && lastName(other.group) === mention.group), list.findIndex(isSame)].find((i) => i >= 0);
    list[at ?? list.length] = code;
    lists.set(key, list);
  }
  return [...lists].map(([key, list]) => ["codes", key, list]);
}
