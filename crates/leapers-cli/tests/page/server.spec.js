import { once } from "node:events";
import http from "node:http";
import { expect, runCommand, startServer, test } from "./fixtures.js";

/** Sends only the headers if `options` declares a length. */
async function requestStatus(url, options = {}, body = "") {
  const request = http.request(url, options);
  if (options.headers?.["content-length"]) request.flushHeaders();
  else request.end(body);
  const [response] = await once(request, "response");
  request.destroy();
  return response.statusCode;
}

test("the server checks the token, the host and the length of a body", async () => {
  const [server, other] = [await startServer([]), await startServer([])];
  const url = new URL(server.url);
  try {
    expect(url.hostname).toBe("127.0.0.1");
    expect(await requestStatus(url)).toBe(200);
    expect(await requestStatus(url.origin)).toBe(403);
    expect(await requestStatus(url.origin + new URL(other.url).pathname)).toBe(403);
    expect(await requestStatus(url, { headers: { host: `example.test:${url.port}` } })).toBe(403);
    expect(await requestStatus(`${url}Cargo.toml`)).toBe(404);
    expect(await requestStatus(`${url}edit`, { method: "POST" }, "{")).toBe(400);
    expect(await requestStatus(`${url}edit`, { method: "POST", headers: { "content-length": 1e5 } })).toBe(413);
    expect(await requestStatus(`${url}open`, { method: "POST", headers: { "content-length": 1e9 } })).toBe(413);
    expect(() => runCommand(`leapers view --port ${url.port} #`)).toThrow("give another --port");
  } finally {
    await Promise.all([server.stop(), other.stop()]);
  }
});

test("the command refuses what the page cannot show", () => {
  const cases = { inf: "give a size", "9000x9000": "past the page's limit", "examples/maze.txt": "needs a piece" };
  for (const [board, message] of Object.entries(cases)) {
    expect(() => runCommand(`leapers view ${board} #`)).toThrow(message);
  }
});
