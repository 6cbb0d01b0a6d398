import { afterAll, beforeAll, expect, it } from "vitest";
import { send } from "../../test/support/http.ts";
import { BUILT_IN } from "../languages/built-in-texts.ts";
import { startSite, withTicket } from "../testing/site.ts";

const MAX_BYTES = 20_000;
const NOTICE = "ก".repeat(500);

let site, ticket;
beforeAll(async () => {
  site = await startSite({ rooms: { sale: {}, checked: { turnstile: { siteKey: "site-key" } } } });
  for (const name of ["sale", "checked"]) {
    await site.room(name).setRate(0.001, { campaignClosed: true });
    await site.room(name).notice(NOTICE);
  }
  const join = () => site.room("sale").post("tickets", { "cf-connecting-ip": "198.18.0.1" });
  const joined = await Promise.all(Array.from({ length: 25 }, join));
  ({ ticket } = joined.find(({ body }) => body.lane === "overflow").body);
  await site.room("checked").command("pause");
});
afterAll(() => site.stop());

it.each(Object.keys(BUILT_IN))(
  "is under 20 KB in %s, in the overflow lane, with a refused invite, a closed campaign and the longest notice",
  async (language) => {
    const browser = { accept: "text/html", "accept-language": language, "surgegate-invite": "bad" };
    const waiting = { ...browser, ...withTicket(ticket) };
    const form = { ...waiting, "content-type": "application/x-www-form-urlencoded" };
    const postForm = (origin) =>
      send(site.url, "/sale/buy", { method: "POST", headers: { ...form, origin }, body: "a=1" });
    const pages = await Promise.all([
      site.get("/sale/item", waiting),
      site.get("/checked/item", browser),
      postForm(site.url),
      postForm("https://other.example"),
    ]);
    for (const { headers, body } of pages) {
      expect(headers["content-language"]).toBe(language);
      expect(body).toContain(NOTICE);
      // The limit is for the page without the form that it holds.
      const page = body.replace(/(?<=name="surgegate_form" value=")[^"]*/, "");
      expect(Buffer.byteLength(page)).toBeLessThan(MAX_BYTES);
    }
  },
);
