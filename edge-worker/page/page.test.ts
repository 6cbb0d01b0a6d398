import { describe, expect, it } from "vitest";
import { roomPageSchema } from "../../contracts/config/room-page.ts";
import { statusOfRoom } from "../status/from-snapshot.ts";
import { textsIn } from "./texts.ts";
import { fieldsOf } from "./view.ts";

it("lays an operator's texts over the built-in ones", () => {
  const page = roomPageSchema.parse({
    title: "Sale",
    texts: { sv: { join: "Gå in" }, ja: { title: "祭" } },
  });
  expect(textsIn("sv", page)).toMatchObject({
    title: "Sale",
    join: "Gå in",
    rejoin: "Join again",
  });
  expect(textsIn("ja", page)).toMatchObject({ title: "祭", join: "列に並ぶ" });
});

describe("the words for a status", () => {
  function fields(pageState, changes, language = "en", claimWindowSeconds = 300) {
    const status = { ...statusOfRoom(undefined, 0), ticket: "held", position: 12345, ...changes };
    const texts = textsIn(language, roomPageSchema.parse({}));
    return fieldsOf(pageState, status, { language, texts, claimWindowSeconds });
  }

  it.each([
    [[20, 50], "en", "Under a minute"],
    [[40, 80], "en", "1 min – 2 min"],
    [[250, 490], "ja", "4分〜9分"],
    [[250, 490], "zh-Hans", "4分钟至9分钟"],
    [[120, 600], "ar", "دقيقتان – 10 دقائق"],
    [[60, 660], "ar", "دقيقة – 11 دقيقة"],
    [[86_400, 172_800], "fr", "1\u202fj – 2\u202fj"],
    [[8000, 15_700], "en", "2 hr – 4 hr 30 min"],
    [[4000, 7100], "en", "1 hr 6 min – 1 hr 59 min"],
    [[900_000, 1_700_000], "en", "10 days – 20 days"],
  ])("round the range %j outwards in %s", (etaRangeSeconds, language, eta) => {
    expect(fields("waiting", { etaRangeSeconds }, language).eta).toBe(eta);
  });

  it("give a position but no wait while paused", () => {
    expect(fields("paused", { etaRangeSeconds: [1, 2] })).toMatchObject({
      figure: "12,345",
      eta: "",
    });
  });

  it.each([
    [3725, "en", "1:02:05"],
    [3725, "ar-EG", "١:٠٢:٠٥"],
    [86_399, "en", "23:59:59"],
    [1_208_891, "en", "13 days 23 hr"],
    [1_209_600, "en", "14 days"],
    [1_208_891, "ja", "13日23時間"],
  ])(
    "count down %i s to an opening in %s, during a pause too",
    (opensInSeconds, language, text) => {
      for (const pageState of ["early", "paused"]) {
        expect(fields(pageState, { opensInSeconds }, language).figure).toBe(text);
      }
    },
  );

  it.each([
    [45, "en", "you have 45 sec to"],
    [90, "en", "you have 1 min 30 sec to"],
    [300, "en", "you have 5 min to"],
    [9900, "en", "you have 2 hr 45 min to"],
    [86_400, "en", "you have 1 day to"],
    [90, "ja", "1分30秒以内"],
  ])("give a claim window of %i s exactly in %s", (seconds, language, words) => {
    expect(fields("waiting", {}, language, seconds).closingTab).toContain(words);
  });
});
