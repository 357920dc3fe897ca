// All that the pages know of the server. Paths are relative, so the DM's carry the secret.

/**
 * @param {Asking} request
 * @returns {Promise<Answered>}
 */
export async function ask(request) {
  const route = "file" in request || "files" in request ? "upload" : "ask";
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(request) });
    if (response.ok) return await response.json();
    return failure("request", response.status === 413 ? "That is too big to send" : await response.text(), null);
  } catch {
    return failure("link", "turnwise did not answer", "Once it is back, this page shows how things stand.");
  }
}

/**
 * @param {string} code
 * @param {string} message
 * @param {string | null} help
 * @returns {Answered}
 */
function failure(code, message, help) {
  const place = { file: null, line: null, extent: null };
  return {
    found: null,
    state: null,
    problems: [{ severity: "error", code, message, help, overrulable: false, ...place }],
  };
}

/**
 * Hears the latest news at once, and then each change, with the time. It connects again whenever it has to.
 * @template T
 * @param {(news: T, time: number) => void} hear
 * @param {(isConnected: boolean) => void} connected
 */
export function follow(hear, connected) {
  const socket = new WebSocket(new URL("news", location.href.replace(/^http/, "ws")));
  socket.onmessage = (event) => {
    const [time, news] = JSON.parse(event.data);
    connected(true);
    hear(news, time);
  };
  socket.onclose = () => {
    connected(false);
    setTimeout(() => follow(hear, connected), 1000);
  };
}

/**
 * A file as a request carries it.
 * @param {File} file
 * @returns {Promise<Upload>}
 */
export function packed(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}
