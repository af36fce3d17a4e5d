/**
 * A module's imports. The zip library declares some of wasm-bindgen's besides, for encrypting, which nothing here does.
 * @internal
 */
export function imports(host: WebAssembly.ModuleImports): WebAssembly.Imports {
  const unused = new Proxy({}, { get: (_, name) => () => { throw new Error(`${String(name)} is not here`); } });
  return { host, __wbindgen_placeholder__: unused, __wbindgen_externref_xform__: unused };
}
