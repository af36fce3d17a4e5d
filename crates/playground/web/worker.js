// Runs the lab or the editor's help, off the page's thread. It is first given the module, and then one request at a time.
// It sends each answer as JSON, and at last the size of its memory.

import { imports } from "../../../bindings/js/src/imports.js";

/** @type {Promise<WebAssembly.Instance>} */
let instance;
/** @type {WebAssembly.Memory} */
let memory;
let [request, began] = [new Uint8Array(), 0];

const bytesAt = (/** @type {number} */ start, /** @type {number} */ length) => new Uint8Array(memory.buffer, start >>> 0, length);
const host = {
  receive: (/** @type {number} */ start) => bytesAt(start, request.length).set(request),
  send: (/** @type {number} */ start, /** @type {number} */ length) => postMessage(new TextDecoder().decode(bytesAt(start, length))),
  milliseconds: () => performance.now() - began,
};

onmessage = async ({ data }) => {
  if (data instanceof WebAssembly.Module) return void (instance = WebAssembly.instantiate(data, imports(host)));
  try {
    const { exports } = await instance;
    [memory, request, began] = [/** @type {WebAssembly.Memory} */ (exports.memory), new TextEncoder().encode(data), performance.now()];
    /** @type {(length: number) => void} */ (exports.answer)(request.length);
    postMessage(memory.buffer.byteLength);
  } catch (trap) {
    postMessage(JSON.stringify({ fault: String(trap) }));
  }
};
