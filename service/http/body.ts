// Bodies are small, so each is read whole before its request is routed. Hono's own limit would turn
// it into a web stream, which costs more than the rest of a request.
import type { IncomingMessage } from "node:http";
import { problem } from "./problem.ts";

const MAX_BODY_BYTES = 64 * 1024;

/** Hono's Node adapter takes `rawBody` as the body. */
type Incoming = IncomingMessage & { rawBody?: Buffer };

/** Calls `onRead` or `onTooLarge`, or neither if the client disconnects first. */
export function readBody(request: Incoming, onRead: () => void, onTooLarge: () => void): void {
  const chunks: Buffer[] = [];
  let bytes = 0;

  function onData(chunk: Buffer): void {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) return;
    request.off("data", onData).off("end", onEnd);
    onTooLarge();
  }

  function onEnd(): void {
    request.rawBody = Buffer.concat(chunks, bytes);
    onRead();
  }

  request.on("data", onData).on("end", onEnd);
}

export function tooLarge(): Response {
  return problem(413, "too_large", `a body may have up to ${MAX_BODY_BYTES} bytes`);
}
