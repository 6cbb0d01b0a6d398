// Sign-in against a real provider. test/console/sign-in.integration.test.ts does it in a browser.
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { loadedConfig, scratchFolder, secrets, tokens } from "../../test/support/fixtures.ts";
import { CLIENT_ID, signInAs, startProvider } from "../../test/support/oidc-provider.ts";
import { startAdmitter } from "../index.ts";

const RENEWING = { issueRefreshToken: () => true };

afterEach(() => vi.useRealTimers());

function advanceMinutes(minutes) {
  const nowMs = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], now: nowMs + minutes * 60_000, shouldAdvanceTime: true });
}

async function setUp(settings = {}, environment = {}) {
  const [provider, folder] = [await startProvider(), scratchFolder()];
  const admitter = await hostService(startAdmitter, {
    name: "admitter",
    loaded: () => loadedConfig({ console: provider.config }),
    dataDir: folder.path,
    environment: { ...secrets, ...environment },
    log: createLogger("admitter", "silent"),
  });
  onTestFinished(() =>
    Promise.all([admitter.stop().then(folder.remove), provider[Symbol.asyncDispose]()]),
  );
  const { url } = admitter;
  return { url, provider, server: provider.register(url, settings) };
}

it.each([
  ["claims at the UserInfo endpoint", {}, {}],
  ["claims in the ID token", { conformIdTokenClaims: false }, {}],
  ["a client secret", { secret: "s3cret+/:" }, { SURGEGATE_OIDC_CLIENT_SECRET: "s3cret+/:" }],
])("gives a person their groups' roles, with %s", async (_, settings, environment) => {
  const { url } = await setUp(settings, environment);
  const person = await signInAs(url, "first");
  expect(await person.get("/v1/whoami")).toEqual({
    name: "First Clerk (first@shop.example)",
    roles: ["viewer", "finance"],
  });
  expect((await person.post("/v1/rooms/sale/pause")).status).toBe(403);
});

it("starts no session for a person with no role, or with a wrong client secret", async () => {
  const guest = await signInAs((await setUp()).url, "guest");
  expect([guest.landedAt.split("?")[1], (await guest.get("/v1/whoami")).status]).toEqual([
    "signInFailure=no_role",
    401,
  ]);

  const { url } = await setUp({ secret: "right" }, { SURGEGATE_OIDC_CLIENT_SECRET: "wrong" });
  expect((await signInAs(url, "first")).landedAt).toMatch(/signInFailure=failed$/);
});

it("does not finish a sign-in in a browser that did not begin it", async () => {
  const { url } = await setUp();
  const answer = await fetch((await signInAs(url, "first")).callback, { redirect: "manual" });
  expect(answer.headers.get("location")).toBe("../?signInFailure=expired");
  expect(answer.headers.getSetCookie()).toEqual([]);
});

it("changes nothing for a cookie that another site's page sent", async () => {
  const { url } = await setUp();
  const person = await signInAs(url, "oncall");
  for (const headers of [{}, { "surgegate-console": "1", "sec-fetch-site": "same-site" }]) {
    for (const path of ["/v1/rooms/sale/pause", "/v1/sign-out"]) {
      expect((await person.send("POST", path, undefined, headers)).body.code).toBe("cross_site");
    }
  }
  expect((await person.post("/v1/rooms/sale/pause")).body.code).toBe("unknown_room");
});

it("sets secure cookies for an HTTPS console, and refuses plain HTTP off loopback", async () => {
  const { url } = await setUp();
  const headers = { "content-type": "application/json", "surgegate-console": "1" };
  const begin = (page) =>
    fetch(`${url}/v1/sign-in`, { method: "POST", headers, body: JSON.stringify({ page }) });

  const answer = await begin("https://ops.example/surgegate/#/cases");
  expect(answer.headers.get("set-cookie")).toMatch(
    /^__Host-surgegate-sign-in=.*HttpOnly; Secure; SameSite=Lax/,
  );
  expect(Object.fromEntries(new URL((await answer.json()).url).searchParams)).toMatchObject({
    redirect_uri: "https://ops.example/surgegate/sign-in/callback",
    response_type: "code",
    code_challenge_method: "S256",
  });
  expect((await (await begin("http://ops.example/")).json()).code).toBe("needs_https");
});

it("makes the cookie worthless at sign-out, and revokes the refresh token", async () => {
  const { url, server } = await setUp(RENEWING);
  let revocations = 0;
  server.on("grant.revoked", () => revocations++);
  const { cookie, post } = await signInAs(url, "first");
  const status = async () => (await fetch(`${url}/v1/whoami`, { headers: { cookie } })).status;
  expect(await status()).toBe(200);
  await post("/v1/sign-out");
  expect([await status(), revocations]).toEqual([401, 1]);
});

it("ends a session with its ID token if the provider gives no refresh token", async () => {
  const person = await signInAs((await setUp()).url, "first");
  advanceMinutes(11);
  expect((await person.get("/v1/whoami")).status).toBe(401);
});

it("asks for consent to renew sessions only once the provider has shown that it needs it", async () => {
  const [strict, lenient] = [await setUp(), await setUp(RENEWING)];
  const prompts = [];
  for (const { server } of [strict, lenient]) {
    server.on("authorization.success", ({ oidc }) => prompts.push(oidc.params.prompt));
  }
  await signInAs(lenient.url, "first");
  await signInAs(lenient.url, "second");
  await signInAs(strict.url, "first");
  const person = await signInAs(strict.url, "second");
  expect(prompts).toEqual([undefined, undefined, undefined, "consent"]);
  advanceMinutes(11);
  expect((await person.get("/v1/whoami")).roles).toEqual(["finance"]);
});

it("does not let a renewal turn a session into another person's", async () => {
  let isSwapped = false;
  const findAccount = (_, accountId) => {
    const sub = isSwapped ? "second" : accountId;
    return { accountId: sub, claims: () => ({ sub, name: sub, groups: ["accounts"] }) };
  };
  const { url } = await setUp({ ...RENEWING, findAccount, conformIdTokenClaims: false });
  const person = await signInAs(url, "first");
  isSwapped = true;
  advanceMinutes(11);
  expect(await person.get("/v1/whoami")).toMatchObject({ status: 401 });
});

it.each([
  [{ aud: CLIENT_ID }, 200],
  [{ aud: [CLIENT_ID, "other"], azp: CLIENT_ID }, 200],
  [{ aud: [CLIENT_ID, "other"], azp: "other" }, 401],
  [{ aud: [CLIENT_ID, "other"] }, 401],
])("takes an ID token only if it was issued to the console: %j", async (audience, status) => {
  const { url, provider } = await setUp();
  const idToken = await provider.sign({ sub: "first", ...provider.accounts.first, ...audience });
  const headers = { authorization: `OIDC ${idToken} unused` };
  expect((await fetch(`${url}/v1/whoami`, { headers })).status).toBe(status);
});

it("follows a person's groups as it renews, until their account or sessionTtl ends", async () => {
  const { url, provider } = await setUp(RENEWING);
  const [first, second] = [await signInAs(url, "first"), await signInAs(url, "second")];
  provider.accounts.first.groups = ["staff"];
  delete provider.accounts.second;
  advanceMinutes(11);
  const answers = await Promise.all([1, 2, 3].map(() => first.get("/v1/whoami")));
  expect(answers.map(({ roles }) => roles)).toEqual([["viewer"], ["viewer"], ["viewer"]]);
  expect((await second.get("/v1/whoami")).status).toBe(401);
  advanceMinutes(12 * 60);
  expect((await first.get("/v1/whoami")).status).toBe(401);
});

it("keeps people and tokens working while the provider is down, and then says why not", async () => {
  const { url, provider } = await setUp(RENEWING);
  const person = await signInAs(url, "oncall");
  await provider[Symbol.asyncDispose]();
  advanceMinutes(8);
  expect((await person.get("/v1/whoami")).roles).toEqual(["operator"]);
  advanceMinutes(3);
  expect((await person.get("/v1/whoami")).code).toBe("provider_unreachable");
  const headers = { authorization: `Bearer ${tokens.operator}` };
  expect((await fetch(`${url}/v1/whoami`, { headers })).status).toBe(200);
});
