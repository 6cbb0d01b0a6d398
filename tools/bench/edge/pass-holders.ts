// A pass holder through the Worker, against a Worker that only forwards.
import { createServer } from "node:http";
import { SignJWT } from "jose";
import { passAudience } from "../../../contracts/tokens/pass.ts";
import { bind } from "../../../service/http/listen.ts";
import { compare } from "./support/drive.ts";
import { forMany, PASS_KEY, startBaselineWorker, startSurgegateWorker } from "./support/workers.ts";

/** wrk keeps no cookies, so a pass that is due for renewal is renewed by every request. */
const LIFE_LEFT = { neverDue: "1h", alwaysDue: "10m" };

function passCookies(count: number, lifeLeft = LIFE_LEFT.neverDue): Promise<string[]> {
  return forMany(count, async (index) => {
    const pass = await new SignJWT({ aud: passAudience("sale"), jti: `${count}.${index}` })
      .setProtectedHeader({ alg: "HS256", kid: PASS_KEY.id })
      .setIssuedAt()
      .setExpirationTime(lifeLeft)
      .sign(Buffer.from(PASS_KEY.secret));
    return `theme=dark; surgegate_pass_sale=${pass}`;
  });
}

await using server = createServer({ keepAliveTimeout: 600_000 }, (_, response) =>
  response.end("ok"),
);
const origin = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
await using ours = await startSurgegateWorker(origin);
await using baseline = await startBaselineWorker(
  `fetch("${origin}" + new URL(request.url).pathname, request)`,
);

const comparison = { against: "a bare pass-through Worker", ours, baseline };
const load = { method: "GET", path: "/sale/item", connections: 64 } as const;
await compare({
  ...comparison,
  what: "5,000 pass holders",
  target: 0.85,
  load: { ...load, cookies: await passCookies(5000) },
});
// More passes than an isolate caches. Each round starts again at the first pass, though, so only a
// machine that gets through over 10,000 in a round checks most signatures.
await compare({
  ...comparison,
  what: "50,000 pass holders",
  load: { ...load, cookies: await passCookies(50_000) },
});
// The worst case: a real visitor's pass is renewed once in a tenth of passTtl.
await compare({
  ...comparison,
  what: "5,000 pass holders, renewed by every request",
  load: { ...load, cookies: await passCookies(5000, LIFE_LEFT.alwaysDue) },
});
