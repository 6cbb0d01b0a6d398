// A sale whose id was corrupted in the journal opens two cases: `unacknowledged` for the platform's
// record, and `unknown_sale` for the journal's. Paying both pays the merchant twice, and paying one
// while reversing the other pays both the merchant and the customer.
import { addDays } from "../../days.ts";
import type { DeskDatabase } from "../database.ts";
import type { SelectedCase } from "./selection.ts";

const COUNTERPARTS = { unknown_sale: "unacknowledged", unacknowledged: "unknown_sale" } as const;

type Sale = Pick<SelectedCase, "class" | "merchant" | "amount" | "currency" | "day">;

const keyOf = (sale: Sale): string =>
  JSON.stringify([sale.class, sale.merchant, sale.amount, sale.currency, sale.day]);

/** Another case that may be the same sale, and that can move or has moved money. */
export interface LookAlike {
  id: number;
  /** It has been paid or reversed. */
  isDecided: boolean;
}

type LookAlikeOf = (found: SelectedCase) => LookAlike | undefined;

/** Where a case has several look-alikes, the finder gives one that is decided, if any is. */
export async function lookAlikeFinder(db: DeskDatabase): Promise<LookAlikeOf> {
  const candidates = await db
    .selectFrom("cases")
    .select(["id", "status", "class", "merchant", "amount", "currency", "day"])
    .where("class", "in", Object.values(COUNTERPARTS))
    .where((eb) => eb.or([eb("status", "=", "open"), eb("decision", "in", ["pay", "reverse"])]))
    .execute();
  const byKey = new Map<string, LookAlike>();
  for (const sale of candidates) {
    if (byKey.get(keyOf(sale))?.isDecided) continue;
    byKey.set(keyOf(sale), { id: sale.id, isDecided: sale.status !== "open" });
  }
  return (found) => {
    if (found.class !== "unknown_sale" && found.class !== "unacknowledged") return undefined;
    const counterpart = { ...found, class: COUNTERPARTS[found.class] };
    const withinADay = [0, -1, 1].flatMap(
      (days) => byKey.get(keyOf({ ...counterpart, day: addDays(found.day, days) })) ?? [],
    );
    return withinADay.find(({ isDecided }) => isDecided) ?? withinADay[0];
  };
}
