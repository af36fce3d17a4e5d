// Adding, pasting, dropping, renaming and removing the pack's files.

import { all, one } from "../../studio/assets/dom.js";
import { areCells } from "./cells.js";
import { check, checked, choose, chosen } from "./editor.js";
import { proofreader } from "./helper.js";
import { openAfresh } from "./navigation.js";
import { problem, tell } from "./notices.js";
import { change, events, isFileName, isWorkbook, pack, put } from "./pack.js";
import { fromZip, MOST_BYTES, toBase64, Unreadable } from "./packing.js";

/** @typedef {import("./pack.js").File} PackFile */

const NAMING = "A name ends in .tilt, .csv, .tsv, .txt, .json, .xlsx or .ods, and has none of \\ : * ? \" < > |";

const adding = one(document, "#adding", HTMLDialogElement);
const [nameField, textField] = [one(adding, "[name=file]", HTMLInputElement), one(adding, "textarea", HTMLTextAreaElement)];
const has = (/** @type {string} */ name) => pack.files.some((file) => file.name === name);

/**
 * Text is decoded as the program decodes it, whatever its code page.
 * @param {[string, Uint8Array]} entry
 * @returns {Promise<PackFile>}
 */
async function decoded([name, bytes]) {
  if (!isFileName(name)) throw new Unreadable(`\`${name}\` is neither rules nor a sheet. ${NAMING}`);
  const file = { name, base64: toBase64(bytes) };
  if (isWorkbook(name)) return file;
  const text = await proofreader.ask({ ask: "decode", pack: pack.id, files: [file] });
  if (text === null) throw new Unreadable(`\`${name}\` is not text, or is damaged. Save it as UTF-8.`);
  return { name, text };
}

/** @param {PackFile[]} files */
async function add(files) {
  const taken = files.map((file) => file.name).filter(has);
  if (files.length === 0 || (taken.length > 0 && !confirm(`Replace ${taken.join(", ")}?`))) return;
  put(files);
  choose(files[0]?.name ?? "", 1);
  await check();
  const unread = files.find(({ name }) => !name.endsWith(".tilt") && !checked.wanted.includes(name));
  if (!unread) return;
  const advice = `Declare a record with a field for each column, and \`table NAME: RECORD from "${unread.name}"\`.`;
  const notice = tell(`The rules do not read \`${unread.name}\` yet. ${advice}`);
  events.addEventListener("checked", () => checked.wanted.includes(unread.name) && notice.remove());
}

/**
 * Rules open as a pack of their own, unless they are being added to this one.
 * @param {File[]} picked
 * @param {boolean} areForThisPack
 */
async function take(picked, areForThisPack) {
  try {
    if (picked.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Unreadable("They are too large: the limit is 64 MB.");
    const unreadable = () => Promise.reject(new Unreadable("Choose the files themselves, and not their folder."));
    const entries = await Promise.all(picked.map(async (file) => {
      const bytes = new Uint8Array(await file.arrayBuffer().catch(unreadable));
      return /\.zip$/i.test(file.name) ? fromZip(bytes) : [/** @type {[string, Uint8Array]} */ ([file.name, bytes])];
    }));
    const files = await Promise.all(entries.flat().map(decoded));
    const source = picked.find((file) => /\.(?:zip|tilt)$/i.test(file.name));
    if (areForThisPack || !source) return await add(files);
    openAfresh({ name: source.name.replace(/\.\w+$/, ""), files }, "");
    change({});
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    tell(problem("No file was added", error.message));
  }
}

function offerToAdd(text = "") {
  nameField.value = checked.wanted.find((name) => !has(name) && !isWorkbook(name)) ?? "";
  nameField.setCustomValidity("");
  textField.value = text;
  adding.showModal();
}

one(document, "#add", HTMLElement).onclick = () => offerToAdd();
nameField.oninput = () => nameField.setCustomValidity("");
one(adding, "form", HTMLFormElement).onsubmit = (event) => {
  // The studio's own handler would take it for a move.
  event.stopPropagation();
  event.preventDefault();
  const name = nameField.value.trim() + (nameField.value.includes(".") ? "" : ".csv");
  nameField.setCustomValidity(isWorkbook(name) ? "Pasted cells go in a .csv file." : isFileName(name) ? "" : NAMING);
  if (!nameField.reportValidity()) return;
  adding.close();
  void add([{ name, text: textField.value }]);
};
for (const picker of all(document, "input[type=file]", HTMLInputElement)) {
  picker.onchange = () => {
    picker.closest("dialog")?.close();
    void take([...(picker.files ?? [])], adding.contains(picker)).then(() => (picker.value = ""));
  };
}

one(document, "#rename", HTMLElement).onclick = () => {
  const [old, name] = [chosen.tab, prompt("The file's new name", chosen.tab)?.trim()];
  if (!name || name === old) return;
  const refusal = has(name) ? "Another file has that name." : !isFileName(name) ? NAMING : isWorkbook(name) !== isWorkbook(old) && "Keep its ending.";
  if (refusal) return tell(problem("The file was not renamed", refusal));
  change({ files: pack.files.map((file) => (file.name === old ? { ...file, name } : file)) });
  choose(name);
};
one(document, "#remove", HTMLElement).onclick = () => {
  if (confirm(`Remove ${chosen.tab} from the pack?`)) change({ files: pack.files.filter((file) => file.name !== chosen.tab) });
};

// These come before the editor's own, which would put a dropped file's text into whichever is open.
for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind !== "drop") return;
    all(document, "dialog", HTMLDialogElement).forEach((dialog) => dialog.close());
    void take([...event.dataTransfer.files], false);
  }, true);
}
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const isInSheet = event.target instanceof Element && event.target.closest("#editor") && !chosen.tab.endsWith(".tilt");
  if (isInSheet || adding.open || !areCells(text) || /[{}]/.test(text)) return;
  event.preventDefault();
  event.stopPropagation();
  offerToAdd(text);
}, true);
