// Reads files: from the disk under Node, and otherwise from the web.

import { TiltyardError } from "./error.js";

/** A bundler would follow an `import` of Node's modules into a game for the browser. */
function builtIn<Name extends "node:fs" | "node:url" | "node:path">(name: Name) {
  return globalThis.process?.getBuiltinModule?.(name);
}

function diskFor(url: URL) {
  return url.protocol === "file:" ? (builtIn("node:fs") as typeof import("node:fs") | undefined) : undefined;
}

/** Text is a path under Node, unless it is a web address. In a browser it is an address, from the page's own. */
export function located(place: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (place instanceof URL || base !== undefined || /^(https?|file):\/\//.test(place)) return new URL(place, base);
  return (builtIn("node:url") as typeof import("node:url")).pathToFileURL(place);
}

export async function read(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const disk = diskFor(url);
  if (disk) {
    // Opening a pipe or a device could wait for ever.
    if (!disk.statSync(url).isFile()) throw new Error("this is not an ordinary file");
    return disk.promises.readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server says ${response.status}`);
  // A development server often answers with its first page for any file that it lacks.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server gives a web page instead");
  return new Uint8Array(await response.arrayBuffer());
}

/** The `.tilt` files in it, if it is a folder on the disk. */
export function rulesIn(url: URL): URL[] | undefined {
  const disk = diskFor(url);
  if (!disk?.statSync(url, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const folder = url.href.endsWith("/") ? url : new URL(`${url.href}/`);
  return disk.readdirSync(url).filter((name) => /^[^.].*\.tilt$/.test(name)).map((name) => inside(folder, name));
}

/** A pack reads no file outside its own folder. */
export function inside(folder: URL, name: string): URL {
  const parts = name.split("/");
  const outside = () => new TiltyardError("pack", `cannot read \`${name}\`: a pack may read only files inside its own folder`);
  if (parts[0] === "" || parts.includes("..") || name.includes("\\")) throw outside();
  const url = new URL(parts.map(encodeURIComponent).join("/"), folder);
  const [disk, path] = [diskFor(url), builtIn("node:path") as typeof import("node:path")];
  if (disk?.existsSync(url) && path.relative(disk.realpathSync(folder), disk.realpathSync(url)).split(path.sep)[0] === "..") throw outside();
  return url;
}
