import type { RouteTotals } from "../../contracts/messages/filter.ts";
import { blend } from "../law/histogram.ts";
import { sum } from "../numbers.ts";

const SECONDS_MERGED = 5;

/** Each route's latest answers, for operators. Unlike the control law's, they include overloads. */
export class RecentRoutes {
  #times = new Map<string, number[]>();

  add(routes: RouteTotals[]): void {
    const blended = routes.map(
      ({ name, latency }) =>
        [name, blend(this.timesOf(name), latency, 1 / SECONDS_MERGED)] as const,
    );
    this.#times = new Map(blended);
  }

  timesOf(name: string): number[] {
    return this.#times.get(name) ?? [];
  }

  answersPerSecond(name: string): number {
    return sum(this.timesOf(name)) / SECONDS_MERGED;
  }
}
