// All that the pages know of the server. Paths are relative, so the DM's carry the secret.

/**
 * @template T
 * @param {string} name
 * @param {unknown} body
 * @param {"ask" | "upload"} route
 * @returns {Promise<Answer<T>>}
 */
export async function ask(name, body = {}, route = "ask") {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${route}/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
    if (response.ok) return await response.json();
    return failure(response.status === 413 ? "That is too big to send" : await response.text());
  } catch {
    return failure("turnwise cannot be reached, so nothing was done");
  }
}

/**
 * @param {string} message
 * @returns {Answer<never>}
 */
function failure(message) {
  return { errors: [{ severity: "error", code: "link", message, help: null, file: null, line: null }] };
}

/**
 * Hears the latest news at once, and then each change. It connects again whenever it has to.
 * @template T
 * @param {(news: T) => void} hear
 * @param {(isConnected: boolean) => void} connected
 */
export function follow(hear, connected) {
  const source = new EventSource("events");
  source.onmessage = (event) => {
    connected(true);
    hear(JSON.parse(event.data));
  };
  source.onerror = () => {
    source.close();
    connected(false);
    setTimeout(() => follow(hear, connected), 1000);
  };
}

/**
 * A file as a request carries it.
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
export function packed(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}
