// A second person's approval, with a real provider, admitter and desk.
import { generateKeyPair, SignJWT } from "jose";
import { expect, it } from "vitest";
import { openDesk } from "../../reconcile/index.ts";
import { DAY, sale } from "../../reconcile/testing/fixture.ts";
import { secrets, tokens } from "../support/fixtures.ts";
import { apiOf } from "../support/http.ts";
import { CLIENT_ID, signInAs } from "../support/oidc-provider.ts";
import { runWithMismatches, startDeskWithProvider } from "./support/desk.ts";

const PAY = { decision: "pay", reason: "the platform is right" };
const RESOLUTIONS = "/v1/audit/resolutions";

/** Case 1 is above the limit. Cases 2 and 3 are each at it, and together above it. */
async function setUp() {
  const desk = await startDeskWithProvider({ secondApprovalAbove: 1000 });
  await runWithMismatches(desk.fixture, { a: 5000, b: 1000, c: 1000 });
  const { url } = desk.admitter;
  const [first, second] = [await signInAs(url, "first"), await signInAs(url, "second")];
  return { ...desk, first, second, token: apiOf(url, tokens.finance) };
}

async function decide(api, cases, choice = { decision: "pay" }) {
  const { version } = (await api.post(`${RESOLUTIONS}/preview`, { cases, ...choice })).body;
  const request = { cases, ...PAY, ...choice, version, requestId: crypto.randomUUID() };
  return (await api.post(RESOLUTIONS, request)).body;
}

const approve = async (api, id) => (await api.post(`${RESOLUTIONS}/${id}/approval`)).body;

it("pays nothing above the limit until another signed-in person approves", async () => {
  const { fixture, admitter, provider, first, second, token } = await setUp();
  const { id, status } = await decide(first, [1]);
  await fixture.run();
  expect([status, fixture.paid()]).toEqual(["awaiting_approval", []]);

  provider.accounts.first = { name: "Renamed", email: "new@shop.example", groups: ["accounts"] };
  const [renamed, spare] = [
    await signInAs(admitter.url, "first"),
    await signInAs(admitter.url, "first-again"),
  ];
  const refusals = [first, renamed, spare, token, await signInAs(admitter.url, "oncall")];
  expect(await Promise.all(refusals.map(async (api) => (await approve(api, id)).code))).toEqual([
    "same_person",
    "same_person",
    "same_person",
    "sign_in_needed",
    "forbidden",
  ]);

  expect((await approve(second, id)).status).toBe("recorded");
  expect((await approve(second, id)).detail).toMatch(/already approved by Second Clerk/);
  await fixture.run();
  await fixture.run();
  expect(fixture.paid()).toEqual(["a 5000"]);
  expect((await token.get("/v1/audit/cases/1")).trail.slice(1)).toMatchObject([
    { action: "proposed", actor: "First Clerk (first@shop.example)" },
    { action: "approved", actor: "Second Clerk (second@shop.example)" },
    { action: "resolved", reason: expect.stringContaining("approved by Second Clerk") },
    { action: "carried_out", amount: 5000 },
  ]);
});

it("has no way round it by a token, in bulk, by a small amount, or by the command", async () => {
  const { fixture, first, token, stopDesk } = await setUp();
  for (const [cases, choice] of [
    [[1]],
    [[2, 3]],
    [{ merchant: "shop" }],
    [[1], { decision: "pay", amount: 900 }],
    [[1], { decision: "reverse" }],
    [[1], { decision: "dismiss" }],
  ]) {
    expect((await decide(token, cases, choice)).code).toBe("sign_in_needed");
  }
  expect((await token.post("/v1/audit/cases/1/resolution", PAY)).body.code).toBe("sign_in_needed");
  expect((await first.post("/v1/audit/cases/1/resolution", PAY)).body).toMatchObject({
    status: "open",
    awaitsResolution: 1,
  });
  await first.post(`${RESOLUTIONS}/1/rejection`, { reason: "by mistake" });

  // A case that awaits approval with others cannot be decided by itself meanwhile.
  expect((await decide(first, [2, 3])).status).toBe("awaiting_approval");
  expect((await token.post("/v1/audit/cases/2/resolution", PAY)).body.code).toBe(
    "awaiting_approval",
  );

  // Neither a run nor a command whose config has a higher limit, or none, lifts it.
  await stopDesk();
  delete fixture.input.reconcile.secondApprovalAbove;
  await fixture.run();
  await using desk = await openDesk(fixture.dataDir);
  await desk.tightenApprovalLimit({ JPY: 1e9 });
  await expect(fixture.resolve("a", "pay")).rejects.toThrow("Both must sign in");
  expect(fixture.paid()).toEqual([]);
});

it("frees the cases of a rejected decision, and lets one lapse when a case changes", async () => {
  const { fixture, first, second, token } = await setUp();
  const rejected = await decide(first, [2, 3]);
  await second.post(`${RESOLUTIONS}/${rejected.id}/rejection`, { reason: "ask the shop" });
  expect((await approve(second, rejected.id)).detail).toMatch(
    /rejected by Second Clerk.*ask the shop/,
  );
  expect((await decide(token, [2])).status).toBe("recorded");

  const lapsing = await decide(first, [1, 3]);
  fixture.journal([sale("c", 1002)], DAY);
  await fixture.run();
  expect((await second.get(`${RESOLUTIONS}/${lapsing.id}`)).status).toBe("lapsed");
  expect((await approve(second, lapsing.id)).code).toBe("not_awaiting_approval");
  await fixture.run();
  expect(fixture.paid()).toEqual(["b 1000"]);
});

it("takes nobody's word at the desk for who a person is", async () => {
  const { deskUrl, provider, first } = await setUp();
  const { id } = await decide(first, [1]);
  const claims = {
    ...provider.accounts.second,
    sub: "second",
    iss: provider.issuer,
    aud: CLIENT_ID,
  };
  const sign = (alg, key) =>
    new SignJWT(claims).setProtectedHeader({ alg }).setExpirationTime("5m").sign(key);
  const controlKey = secrets.SURGEGATE_CONTROL_KEY;
  const statusWith = async (authorization) => {
    const request = { method: "POST", headers: { authorization, cookie: first.cookie } };
    return (await fetch(`${deskUrl}/v1/resolutions/${id}/approval`, request)).status;
  };
  expect(await statusWith(`Bearer ${controlKey}`)).toBe(403);
  expect(await statusWith(`OIDC ${await sign("HS256", Buffer.from(controlKey))} x`)).toBe(401);
  expect(
    await statusWith(`OIDC ${await sign("RS256", (await generateKeyPair("RS256")).privateKey)} x`),
  ).toBe(401);
  expect(await statusWith("OIDC nonsense x")).toBe(401);
});
