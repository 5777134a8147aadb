// Talking to the server. A failure is thrown as an Error whose message is fit to show.

const GONE = "The studio does not answer. Is it still running?";

export function address(path, query = {}) {
  const url = new URL(`api/${path}`, location.href);
  url.search = new URLSearchParams(query);
  return url;
}

/** The report's own path ends its address, so that its links to other reports hold. */
export const reportAddress = (path) => address(`reports/${path.split("/").map(encodeURIComponent).join("/")}`);

async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(GONE)));
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(text.startsWith("{") ? JSON.parse(text).error : text);
}

const posting = (form, signal) => ({ method: "POST", body: JSON.stringify(form), signal });

export const get = async (path) => (await request(address(path))).json();
export const post = async (path, form = {}) => (await request(address(path), posting(form))).json();

export async function upload(file) {
  return (await request(address("upload", { name: file.name }), { method: "POST", body: file })).json();
}

/** Slow work: `onProgress` gets the share that is done. It stops when `signal` aborts, or the tab closes. */
export async function job(path, form, onProgress, signal) {
  const response = await request(address(path), posting(form, signal));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if ("error" in message) throw new Error(message.error);
      if ("result" in message) return message.result;
      onProgress(message.progress);
    }
  }
  throw new Error(GONE);
}

/** Returns a function that runs each piece of work when those before it have ended. */
export function inTurn() {
  let last = Promise.resolve();
  return (work) => (last = last.catch(() => {}).then(work));
}

/** Wraps `work` so that one call runs at a time, and any number of calls meanwhile cause one more. */
export function newestOnly(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
