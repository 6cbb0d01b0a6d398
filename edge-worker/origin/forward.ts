import { NO_DIRECTIVE } from "../../contracts/messages/forwarding.ts";
import { INVITE_HEADER } from "../../contracts/tokens/invite.ts";
import { BYPASS_HEADER, NETWORK_HEADER, PASS_HEADER } from "../../contracts/tokens/pass.ts";
import { settings } from "../built-in.ts";
import { visitorAddress } from "../http/address.ts";
import { isSecure, targetOf } from "../http/request.ts";
import { problem } from "../http/responses.ts";
import { isLargeLocalForm, sendLargeForm } from "./large-upload.ts";

const origin = settings.edge.origin?.replace(/\/$/, "");
const mainAuthority = URL.parse(settings.edge.url ?? "")?.host;

interface Gated {
  /** A pass that the request does not carry yet, for the filter to verify. */
  newPass: string | undefined;
  /** Tells the filter that the pass's networks have been counted. */
  workerProof: string;
}

async function fetchOrigin(target: Request | string, init: RequestInit): Promise<Response> {
  try {
    return await fetch(target, init);
  } catch {
    return problem(502, "origin_unreachable", "the server behind the Worker did not answer");
  }
}

/** Sends a request on to the origin. Redirects come back to the visitor, and bodies stream. */
export function forward(request: Request, gated?: Gated): Promise<Response> {
  const target = targetOf(request);
  const url = (origin ?? target.origin) + target.path;
  const headers = new Headers(request.headers);
  // These overwrite whatever the visitor sent. A Worker cannot choose the `Host` of its request, so
  // Envoy restores that from `X-Forwarded-Host`.
  headers.set("x-forwarded-host", target.authority);
  headers.set("x-forwarded-proto", isSecure(request) ? "https" : "http");
  headers.set("x-forwarded-for", visitorAddress(request));
  headers.delete(BYPASS_HEADER);
  headers.delete(INVITE_HEADER);
  if (gated !== undefined) headers.set(NETWORK_HEADER, gated.workerProof);
  if (gated?.newPass !== undefined) headers.set(PASS_HEADER, gated.newPass);
  // Cloudflare's cache goes by the origin's URL. It would serve a gated file to anyone, and one
  // host's file on another host.
  const isOtherHost =
    origin !== undefined && target.authority !== (mainAuthority ?? target.authority);
  const cache = gated !== undefined || isOtherHost ? "no-store" : undefined;
  // With `no-store`, workerd sets these headers to "no-cache" if they are missing, and a backend
  // such as Express then never answers 304. Giving them a harmless value prevents that.
  for (const name of cache ? ["cache-control", "pragma"] : []) {
    if (!headers.get(name)) headers.set(name, NO_DIRECTIVE);
  }
  const init = { method: request.method, headers, cache, redirect: "manual" } as const;
  if (request.body === null) return fetchOrigin(url, init);
  if (isLargeLocalForm(request)) {
    return sendLargeForm(request, (body) => fetchOrigin(url, { ...init, body }));
  }
  // Copying a Request is slow, but it is the one way to send on the body of any method.
  return fetchOrigin(new Request(url, request), { headers, cache });
}
