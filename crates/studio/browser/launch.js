// Starts a headless browser, and a server of static files for it to look at.
// CHROMIUM names the browser. If FIREFOX names a Firefox, that is used instead.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

import { chromium, firefox } from "playwright-core";

const KINDS = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
/** A site need not be at its server's root. */
const FOLDER = "/some/folder/";

export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((it) => [join(it, "chromium"), join(it, "chromium-browser")]);
  // Playwright stays at 1.64, since later ones send a command that Firefox 153 does not know.
  return process.env.FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
    : chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

export async function serveFiles(folder) {
  const server = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html").slice(FOLDER.length));
    if (!url.startsWith(FOLDER) || !existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": KINDS[extname(path)] ?? "text/plain", "cache-control": "max-age=600" }).end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { site: `http://127.0.0.1:${server.address().port}${FOLDER}`, close: () => (server.close(), server.closeAllConnections()) };
}
