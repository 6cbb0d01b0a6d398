import { problem } from "../http/answers.ts";
import type { Visit } from "../site.ts";

export function getLogo({ room }: Visit): Response {
  const { logo } = room.page;
  if (logo === undefined) return problem(404, "not_found", "this room has no logo");
  return new Response(Uint8Array.fromBase64(logo.base64), {
    headers: {
      "content-type": logo.type,
      "cache-control": "public, max-age=3600",
      // An SVG that is opened by itself must not run scripts on the shop's origin.
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
    },
  });
}
