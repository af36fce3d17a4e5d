// Where the pages come from, and where their addresses go: here, the studio's server. The playground has its own of this.

/**
 * @typedef {object} Message
 * @property {string} [version]
 * @property {string} [view]
 * @property {Record<string, string>} [parts]
 * @property {{task: string, done: number, total: number}} [progress]
 */

/** @returns {string} Such as `/odds`. */
export function path() {
  return location.pathname;
}

/** @returns {string} What the address bar has of the view, with its `?`. */
export function shownQuery() {
  return location.search;
}

/** @param {string} query */
export function showQuery(query) {
  history.replaceState(null, "", location.pathname + query + location.hash);
}

/**
 * @param {string} link To one of the pages, from the root.
 * @returns {string} As the browser can follow it.
 */
export function addressOf(link) {
  return link;
}

/** @returns {Promise<string>} Changes whenever the same view could show something else. */
export async function version() {
  return (await fetch(`/version${path()}`)).text();
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 * @param {string} [drawn] The version for which the page has this view's controls already.
 * @returns {AsyncGenerator<Message>}
 */
export async function* job(query, signal, drawn) {
  const response = await fetch(`/job${path()}${query}`, { signal, headers: drawn === undefined ? {} : { "Tiltyard-Drawn": drawn } });
  if (!response.ok) {
    const problem = Object.assign(document.createElement("p"), { className: "problem", textContent: await response.text() });
    return yield { parts: { fault: problem.outerHTML } };
  }
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
