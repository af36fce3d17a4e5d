// Opens the built playground in the browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { browser, look, newPage, siteOf } from "../../studio/browser/browser.js";
import { ROOT } from "../../studio/browser/program.js";

export const site = await siteOf(join(ROOT, "target/playground"));

async function tab(context, errors) {
  const page = await newPage(context, errors);
  page.on("dialog", (dialog) => dialog.accept());
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(site) || errors.push(`it asked for ${request.url()}`));
  const settled = () => page.waitForFunction(() => !("busy" in document.body.dataset));
  const editor = page.locator(".cm-content");
  /** As the clipboard or a drag has it. */
  const send = (selector, kind, { text, files = [] }) => page.locator(selector).evaluate((target, { kind, text, files }) => {
    const data = new DataTransfer();
    if (text) data.setData("text/plain", text);
    files.forEach(([name, bytes]) => data.items.add(new File([new Uint8Array(bytes)], name)));
    const how = { bubbles: true, cancelable: true };
    target.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, { ...how, clipboardData: data }) : new DragEvent(kind, { ...how, dataTransfer: data }));
  }, { kind, text, files: files.map(([name, bytes]) => [name, [...Buffer.from(bytes)]]) });
  return {
    page,
    editor,
    settled,
    open: (hash) => page.goto(hash.startsWith("http") ? hash : site + hash).then(settled),
    shows: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    click: (name) => page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true })).first().click(),
    write: async (text) => {
      await editor.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
    paste: (text) => send(".cm-content", "paste", { text }),
    drop: (...files) => send("body", "drop", { files }),
    look: (name) => look(page, `playground-${name}`),
  };
}

/** A test in a browser that has stored nothing. It fails on any error in the console, and on any request to another site. */
export function playground(title, run) {
  test(title, { timeout: 300_000 }, async () => {
    const [contexts, errors] = [[], []];
    const newBrowser = async () => {
      contexts.push(await browser.newContext({ viewport: { width: 1280, height: 800 } }));
      return tab(contexts.at(-1), errors);
    };
    try {
      await run({ ...(await newBrowser()), newBrowser, newTab: () => tab(contexts[0], errors) });
      assert.deepEqual(errors, []);
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
    }
  });
}
