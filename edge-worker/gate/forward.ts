import { PASS_HEADER } from "../../contracts/tokens/pass.ts";
import { settings } from "../built-in.ts";
import { problem } from "../http/answers.ts";
import { targetOf } from "../http/target.ts";

const origin = settings.edge.origin?.replace(/\/$/, "");

/** Sends a request on to the origin. Redirects come back to the visitor, and bodies stream. */
export async function forward(request: Request, pass?: string): Promise<Response> {
  const { authority, path } = targetOf(request);
  const onward = origin === undefined ? new Request(request) : new Request(origin + path, request);
  if (origin !== undefined) onward.headers.set("x-forwarded-host", authority);
  if (pass !== undefined) onward.headers.set(PASS_HEADER, pass);
  try {
    // Cloudflare would keep a gated file in its own cache, under the origin's URL, for anyone.
    return await fetch(onward, pass === undefined ? undefined : { cache: "no-store" });
  } catch {
    return problem(502, "origin_unreachable", "the server behind the Worker did not answer");
  }
}
