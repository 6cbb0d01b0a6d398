import * as fc from "fast-check";
import { base64url } from "jose";
import { describe, expect, it, vi } from "vitest";
import { parsePassKeys } from "../../contracts/tokens/keys.ts";
import { vectorKeys } from "../../contracts/vectors/passes.ts";
import { Keyring } from "../../edge-worker/secrets/keyring.ts";
import { passOf } from "../../edge-worker/tokens/passes.ts";
import { damaged, joined } from "../testing/inputs.ts";
import { MockEnvoy } from "../testing/mock-envoy.ts";
import { mintPass, signed, withPass } from "../testing/passes.ts";

// Rendering puts the settings into the Worker, and its check of a pass uses none of them.
vi.mock("../../edge-worker/built-in.ts", () => ({ settings: { edge: {} } }));

// The Worker decodes tokens with this method, which workerd has and Node 24 lacks. The shared vectors
// in edge-worker/gate/gate.test.ts run on workerd's own.
Uint8Array.prototype.setFromBase64 ??= function (text) {
  const bytes = base64url.decode(text);
  this.set(bytes);
  return { read: text.length, written: bytes.length };
};

const COOKIE = "surgegate_pass_sale";
const limits = { requestsPerSecond: 1e6, perPass: { perSecond: 1e6, burst: 1e6 } };
const opens = (envoy, headers) => envoy.send("/sale/x", headers).status === 200;

describe("the filter and the edge", () => {
  const envoy = new MockEnvoy({ limits });
  const visit = {
    keyring: new Keyring(vectorKeys),
    room: { name: "sale", passCookie: COOKIE },
    endedPasses: new Set(),
  };

  async function expectAgreement(headerSets) {
    const verdicts = new Set();
    const property = fc.asyncProperty(headerSets, async (written) => {
      const request = new Request("http://shop.example/sale/x", { headers: written });
      const edgeAdmits = (await passOf({ ...visit, request })) !== undefined;
      verdicts.add(edgeAdmits);
      expect(opens(envoy, Object.fromEntries(request.headers))).toBe(edgeAdmits);
    });
    await fc.assert(property, { seed: 4, numRuns: 1500 });
    expect(verdicts.size).toBe(2);
  }

  it("agree on signed tokens with odd headers and claims", async () => {
    const pieces =
      String.raw`" , : { } [ ] - .5 e1 0 \u0061 \ null "nbf":1, "nbf":"1", "exp":1, "crit":[], "iat":"1",`.split(
        " ",
      );
    const header = fc.constantFrom(
      '{"alg":"HS256","kid":"new"}',
      '{ "kid":"n\\u0065w", "alg":"HS256" }',
    );
    const claims = fc.constantFrom(
      '{"aud":"pass:sale","jti":"a","iat":1,"exp":40000000000}',
      '{"aud":["pass:sale"],"jti":"a","exp":4e10}',
      '{"exp":4e10,"jti":"","aud":"pass\\u003asale"}',
    );
    const parts = fc.oneof(
      fc.tuple(damaged(header, pieces), claims),
      fc.tuple(header, damaged(claims, pieces)),
    );
    await expectAgreement(parts.map((texts) => withPass(signed(...texts))));
  });

  it("agree on damaged tokens", async () => {
    const pass = mintPass({ jti: "a", nowMs: 0, exp: 4e10 });
    const tokens = damaged(fc.constant(pass), [".", "A", "_", "+", "/", "%", "\xe9", '"']);
    await expectAgreement(tokens.map((token) => withPass(token)));
  });

  it("agree on cookies", async () => {
    const [good, foreign] = [mintPass(), mintPass({ room: "vip" })];
    const pairs = [
      `${COOKIE}=${good}`,
      `${COOKIE}=${foreign};`,
      `${COOKIE}=;`,
      `${COOKIE}="${good}"`,
      `${COOKIE} =${good}`,
    ];
    const cookies = joined([...pairs, "; ", "; ", ";", ",", "\t", "a=b", "x", "="], 8);
    await expectAgreement(cookies.map((cookie) => ({ cookie })));
  });
});

describe("a pass", () => {
  it("is found on any Cookie line, and after a stale header", () => {
    const headers = { "surgegate-pass": "stale", cookie: ["a=b", `${COOKIE}=${mintPass()}`] };
    expect(opens(new MockEnvoy(), headers)).toBe(true);
  });

  it("is found behind the expired cookies that a host kept from before cookieDomain", () => {
    const [expired, good] = [mintPass({ exp: 1 }), mintPass()];
    const cookie = [expired, expired, good, good].map((pass) => `${COOKIE}=${pass}`).join("; ");
    const envoy = new MockEnvoy({ rooms: { sale: { cookieDomain: "shop.example" } } });
    expect(opens(envoy, { cookie })).toBe(true);
  });

  it("is taken from the cookie that the room names", () => {
    const envoy = new MockEnvoy({ rooms: { sale: { cookie: "admission" } } });
    expect(opens(envoy, { cookie: `admission=${mintPass()}` })).toBe(true);
    expect(opens(envoy, { cookie: `${COOKIE}=${mintPass()}` })).toBe(false);
  });

  it("expires though it is cached, and then opens checkout for the grace alone", () => {
    const envoy = new MockEnvoy();
    const headers = withPass(mintPass({ exp: envoy.wallClockMs / 1000 + 10 }));
    const statuses = () =>
      ["/sale/x", "/sale/checkout"].map((path) => envoy.send(path, headers).status);
    expect(statuses()).toEqual([200, 200]);
    envoy.advance(10_001);
    expect(statuses()).toEqual([403, 200]);
    envoy.advance(60_000);
    expect(statuses()).toEqual([403, 403]);
  });

  it("that is cached does not validate a token that differs in one character", () => {
    const envoy = new MockEnvoy();
    const pass = mintPass();
    expect(opens(envoy, withPass(pass))).toBe(true);
    // The last character has two spare bits.
    for (let at = 0; at < pass.length - 1; at++) {
      const changed = pass.slice(0, at) + (pass[at] === "A" ? "B" : "A") + pass.slice(at + 1);
      expect(opens(envoy, withPass(changed))).toBe(false);
    }
  });
});

describe("the keys", () => {
  const secret = "s".repeat(32);

  it.each([
    `a:${secret}`,
    ` b:${"t".repeat(100)}:x , a:${secret}\n`,
    `a:${secret},a:${secret}`,
    `a:${secret},`,
    `a:${secret},b:short`,
    `a:${secret},b c:${secret}`,
    secret,
    "abcdefghi".replace(/./g, `$&:${secret},`).slice(0, -1),
  ])("are read as the other parts read them (%#)", async (text) => {
    const keys = await Promise.try(() => parsePassKeys(text)).catch(() => []);
    const envoy = new MockEnvoy({}, { environment: { SURGEGATE_PASS_KEYS: text } });
    expect(opens(envoy, withPass(mintPass({ key: { id: "a", secret } })))).toBe(keys.length > 0);
    envoy.advance(100);
    expect(envoy.stat("pass_keys")).toBe(keys.length);
    expect(envoy.log.join()).not.toContain(secret);
  });
});
