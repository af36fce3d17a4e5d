import { TiltyardError } from "./error.js";
import { Library } from "./library.js";
import { Pack } from "./pack.js";
import { inside, located, read, rulesIn } from "./sources.js";

export interface LoadOptions {
  /** The package's `.wasm` file, if a bundler has not kept it beside the script. It counts only for the first pack. */
  wasm?: string | URL | BufferSource;
}

/** Each file's text or bytes, by its name. */
export type Files = Record<string, Contents> | Iterable<readonly [string, Contents]>;
type Contents = string | Uint8Array | ArrayBuffer;

function bytesOf(name: string, contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (contents?.byteLength !== undefined) return new Uint8Array(contents);
  throw new TiltyardError("input", `give the text or the bytes of \`${name}\``);
}

async function fileAt(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await read(url);
  } catch (cause) {
    throw new TiltyardError("pack", `cannot read \`${url.href}\`: ${cause instanceof Error ? cause.message : String(cause)}`);
  }
}

/** Makes packs. The WebAssembly module is loaded with the first. */
export class Loader {
  readonly #usual: () => URL;
  #module: Promise<WebAssembly.Module> | undefined;
  #library: Promise<Library> | undefined;

  /** @internal `usual` throws in a bundle that has no `import.meta.url`. */
  constructor(usual: () => URL) {
    this.#usual = usual;
  }

  async #compiled(given: LoadOptions["wasm"]): Promise<WebAssembly.Module> {
    try {
      const wasm = given ?? this.#usual();
      return await WebAssembly.compile(typeof wasm === "string" || wasm instanceof URL ? await fileAt(located(wasm)) : wasm);
    } catch (cause) {
      throw new TiltyardError("input", `cannot load Tiltyard's .wasm file (${(cause as Error).message}); give its address as the option \`wasm\``);
    }
  }

  async #started({ wasm }: LoadOptions): Promise<Library> {
    try {
      const module = await (this.#module ??= this.#compiled(wasm));
      const library = await (this.#library ??= Library.of(module));
      return library.fault ? await (this.#library = Library.of(module)) : library;
    } catch (error) {
      // The network may be back by the next try.
      this.#module = this.#library = undefined;
      throw error;
    }
  }

  /** Makes a pack of files in memory. */
  async fromFiles(files: Files, options: LoadOptions = {}): Promise<Pack> {
    const library = await this.#started(options);
    return library.scoped(() => {
      const pairs = Symbol.iterator in files ? [...files] : Object.entries(files);
      if (pairs.length === 0) throw new TiltyardError("input", "no file was given; a pack needs a .tilt file");
      const entries = pairs.map(([name, contents]) => [name, bytesOf(name, contents)] as const);
      const table = entries.flatMap(([name, bytes]) => [library.text(name), library.bytes(bytes), bytes.length]);
      return new Pack(library, library.give("pack_from_files", library.words(table), entries.length));
    });
  }

  /**
   * Loads a `.tilt` file, or several that lie together, with the sheets that they name. Under Node it also takes their
   * folder. Any other name is that of a built-in pack.
   */
  async load(rules: string | URL | readonly (string | URL)[], options: LoadOptions = {}): Promise<Pack> {
    const given = [rules].flat().map(located);
    const urls = given.flatMap((url) => rulesIn(url) ?? url);
    const [first] = urls;
    if (first === undefined) throw new TiltyardError("pack", `there are no .tilt files in \`${String(rules)}\``);
    const folder = new URL(".", first);
    if (typeof rules === "string" && /^\w+$/.test(rules) && !first.pathname.endsWith(".tilt")) {
      const library = await this.#started(options);
      return library.scoped(() => new Pack(library, library.give("pack_load", library.text(rules))));
    } else if (urls.some((url) => !url.pathname.endsWith(".tilt") || new URL(".", url).href !== folder.href)) {
      throw new TiltyardError("pack", `there is no pack \`${String(rules)}\`; name its .tilt files, which must lie in one folder`);
    }
    const named = async (url: URL) => [decodeURIComponent(url.pathname.slice(folder.pathname.length)), await fileAt(url)] as const;
    const [library, texts] = await Promise.all([this.#started(options), Promise.all(urls.map(named))]);
    const wanted = texts.flatMap(([, bytes]) => library.scoped(() => library.result<string[]>("web_sheets", library.bytes(bytes), bytes.length)));
    const sheets = await Promise.all([...new Set(wanted)].map(async (name) => [name, await fileAt(inside(folder, name))] as const));
    return this.fromFiles(Object.fromEntries([...texts, ...sheets]), options);
  }
}
