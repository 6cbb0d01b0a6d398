import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { problem } from "./problem.ts";

const MAX_BODY_BYTES = 64 * 1024;

const limit = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: () => problem(413, "too_large", `a body may have up to ${MAX_BODY_BYTES} bytes`),
});

/**
 * Node holds a body to its Content-Length, so a small one needs no more. Hono's check would turn it
 * into a web stream, which costs more than the rest of a request.
 */
export const capBody: MiddlewareHandler = (context, next) => {
  const isSmall = Number(context.req.header("content-length")) <= MAX_BODY_BYTES;
  return isSmall ? next() : limit(context, next);
};
