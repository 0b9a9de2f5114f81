// Requests to the server. A packet is the length of a JSON header in four bytes, the header, and binary data.

export class ConnectionError extends Error {
  constructor() {
    super(
      "The server has stopped. This board stays on screen, and its picture can be saved. Run leapers view again for a new page.",
    );
  }
}

/**
 * Resolves to null if a later edit has cancelled the request.
 * @template Header
 * @param {string} route
 * @param {unknown} [header]
 * @param {Blob[]} [files]
 * @returns {Promise<{header: Header, data: Uint8Array<ArrayBuffer>} | null>}
 */
export async function sendRequest(route, header = null, files = []) {
  const json = new TextEncoder().encode(JSON.stringify(header));
  const packet = new Uint8Array(4 + json.length);
  new DataView(packet.buffer).setUint32(0, json.length, true);
  packet.set(json, 4);
  let response, buffer;
  try {
    response = await fetch(route, { method: "POST", body: files.length ? new Blob([packet, ...files]) : packet });
    buffer = await response.arrayBuffer();
  } catch {
    throw new ConnectionError();
  }
  if (!response.ok) throw new Error(new TextDecoder().decode(buffer));
  if (response.status === 204) return null;
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return { header: JSON.parse(text), data: new Uint8Array(buffer, 4 + length) };
}

/**
 * Returns a function that runs `task`. Calls that arrive while it is running are merged into one more run.
 * @param {() => Promise<void>} task
 * @param {(error: unknown) => void} onError
 */
export function coalesceCalls(task, onError) {
  let isRunning = false;
  let isPending = false;
  return async () => {
    isPending = true;
    if (isRunning) return;
    isRunning = true;
    while (isPending) {
      isPending = false;
      await task().catch(onError);
    }
    isRunning = false;
  };
}
