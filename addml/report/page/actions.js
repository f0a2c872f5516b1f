// What was done on the page. The browser keeps it, for all tabs and all runs of the same reviews.
// An action has changes, which are undone as one. A change is [kind, key, value].

const STORAGE_KEY = `addml ${data.input}`;
let log = [];
let isKept = true;

// Once it is downloaded, a correction belongs to the file. Until then it follows to the next run.
const actionsNow = () => log.filter(({ run, isDownloaded }) => run === data.run || !isDownloaded);
const pendingActions = () => log.filter(({ isDownloaded }) => !isDownloaded);
const undoable = () => actionsNow().filter(({ isUndone }) => !isUndone);

function restoreLog() {
  try {
    if (isKept) log = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    isKept = false;
  }
}

// Another tab may have written since this one last read.
function changeLog(change) {
  restoreLog();
  change();
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(log));
  } catch {
    isKept = false;
  }
  redraw();
}

// The run's own edits, with those of these actions on top. Codes are kept by sentence.
function editsAfter(actions) {
  const table = (kind) => new Map(Object.entries(data.edits?.[kind] ?? {}));
  const edits = { groups: table("groups"), parents: table("parents"), renames: table("renames"), codes: new Map(savedCodes) };
  for (const [kind, key, value] of actions.flatMap(({ changes }) => changes)) edits[kind].set(key, value);
  return edits;
}

const currentEdits = () => editsAfter(actionsNow());

function act(changes) {
  changeLog(() => log.push({ run: data.run, changes }));
}

// What a downloaded file has cannot be forgotten: the next file must take it back.
function undo() {
  changeLog(() => {
    const action = undoable().at(-1);
    if (!action?.isDownloaded) return (log = log.filter((each) => each !== action));
    const before = editsAfter(actionsNow().slice(0, actionsNow().indexOf(action)));
    const earlier = (kind, key, value) => before[kind].get(key) ?? (kind === "codes" ? takenBack(value) : AUTO);
    action.isUndone = true;
    return log.push({ run: data.run, isUndone: true, changes: action.changes.map(([kind, key, value]) => [kind, key, earlier(kind, key, value)]) });
  });
}

const takenBack = ([{ sentence }]) => [asCode([sentence, "", AUTO, "", "", null])];

function markDownloaded() {
  changeLog(() => (log = actionsNow().map((action) => ({ ...action, run: data.run, isDownloaded: true }))));
}
