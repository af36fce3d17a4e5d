// A worker, which is asked one thing at a time. Running work cannot be told to stop, so the worker is ended and another begun.

/** Work that nobody wants any more gets this long to finish, since its worker remembers what it has solved. */
const GRACE_MS = 150;
/** A module never gives memory back. */
const MOST_BYTES_KEPT = 600 << 20;

const module = WebAssembly.compileStreaming(fetch(BUILT.module));

export class Fault extends Error {}

export class Helper {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #idle = Promise.resolve();

  /**
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<any>}
   */
  async *answers(request, signal) {
    const json = JSON.stringify(request);
    const answers = new ReadableStream({
      start: (stream) => {
        const done = this.#idle.then(() => (signal?.aborted ? undefined : this.#work(json, (it) => stream.enqueue(it), signal)));
        this.#idle = done.then(() => stream.close(), (error) => stream.error(error));
      },
    }).getReader();
    for (let next = await answers.read(); !next.done && !signal?.aborted; next = await answers.read()) yield next.value;
  }

  /**
   * For a request that has one answer.
   * @param {object} request
   */
  async ask(request) {
    return (await this.answers(request).next()).value;
  }

  /**
   * @param {string} json
   * @param {(answer: unknown) => void} take
   * @param {AbortSignal} [signal]
   */
  async #work(json, take, signal) {
    if (!this.#worker) {
      const compiled = await module;
      (this.#worker = new Worker(BUILT.worker, { type: "module" })).postMessage(compiled);
    }
    const worker = this.#worker;
    let isWorthKeeping = false;
    try {
      isWorthKeeping = await new Promise((resolve, reject) => {
        const giveUp = () => setTimeout(resolve, GRACE_MS, false);
        if (signal?.aborted) giveUp();
        signal?.addEventListener("abort", giveUp);
        worker.onerror = () => reject(new Error("the worker could not start"));
        worker.onmessage = ({ data }) => {
          if (typeof data === "number") return resolve(data < MOST_BYTES_KEPT);
          const answer = JSON.parse(data);
          return answer?.fault ? reject(new Fault(answer.fault)) : take(answer);
        };
        worker.postMessage(json);
      });
    } finally {
      worker.onmessage = null;
      if (!isWorthKeeping) this.#worker = void worker.terminate();
    }
  }
}

/** A long job in the lab must not hold up the editor. */
export const [lab, proofreader] = [new Helper(), new Helper()];
