import { after, sale } from "./fixture.ts";

/** Runs two nights, of which the second needs the first one's lake. Returns what they paid. */
export async function payLateSale(fixture) {
  fixture.platform([sale("a", 100), sale("late", 200)]);
  fixture.journal([sale("a", 100)]);
  await fixture.run();
  fixture.journal([sale("a", 100), sale("late", 200)]);
  await fixture.run(after(1));
  return fixture.paid();
}
