import { visitorPath } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { problem } from "../http/responses.ts";

/** The URL changes with the file, so browsers may keep it for good. */
export function logoMarkup({ room }: RequestContext): string {
  const { logo } = room.page;
  if (logo === undefined) return "";
  return `<img class="sg-logo" src="${visitorPath(room.name, "logo")}?v=${logo.version}" alt="">`;
}

export function getLogo({ request, room }: RequestContext): Response {
  const { logo } = room.page;
  if (logo === undefined) return problem(404, "not_found", "this room has no logo");
  const isCurrent = new URL(request.url).searchParams.get("v") === logo.version;
  return new Response(Uint8Array.fromBase64(logo.base64), {
    headers: {
      "content-type": logo.type,
      "cache-control": isCurrent ? "public, max-age=31536000, immutable" : "no-cache",
      // An SVG that is opened by itself must not run scripts on the shop's origin.
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
    },
  });
}
