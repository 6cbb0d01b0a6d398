// Mirrors `totalsSchema` and `routeTotalsSchema` in contracts/messages/filter.ts.
import { CHECKOUT_UNITS } from "../limits/shared-buckets";
import { Counts } from "./counts";

const LATENCY_BUCKETS = 128;
const PASS_AGE_BINS: StaticArray<f64> = [0, 2, 5, 10, 20, 30, 45, 60, 80, 100, 120, 180, 300, 900];
const PASS_AGE_BIN_COUNT = 14;

export enum Total {
  ForwardedCore,
  ForwardedCheckout,
  ForwardedBrowse,
  ShedCheckout,
  ShedBrowse,
  OverPassLimit,
  WithoutPass,
  OverloadErrors,
  FirstLatency,
  FirstPassAge = FirstLatency + LATENCY_BUCKETS,
  Count = FirstPassAge + PASS_AGE_BIN_COUNT,
}

enum RouteTotal {
  Ungated,
  Gated,
  FirstLatency,
  FirstPassAge = FirstLatency + LATENCY_BUCKETS,
  Count = FirstPassAge + PASS_AGE_BIN_COUNT,
}

function routeToJson(name: string, counts: Counts): string {
  counts.load();
  const latency = counts.shortList(RouteTotal.FirstLatency, RouteTotal.FirstPassAge);
  const byPassAge = counts.shortList(RouteTotal.FirstPassAge, RouteTotal.Count);
  return (
    `{"name":"${name}","ungated":${counts.one(RouteTotal.Ungated)},` +
    `"gated":${counts.one(RouteTotal.Gated)},"latency":${latency},"byPassAge":${byPassAge}}`
  );
}

/** The running totals of all requests, and of each route. A `route` is an index of `routeNames`. */
export class Totals {
  private readonly all: Counts;
  private readonly routes: Counts[] = [];

  constructor(
    scope: string,
    private readonly routeNames: string[],
  ) {
    this.all = new Counts(scope, "totals", Total.Count);
    // The records are keyed by name, so a pushed config that reorders the routes keeps their totals.
    for (let route = 0; route < routeNames.length; route++) {
      this.routes.push(new Counts(scope, `route ${routeNames[route]}`, RouteTotal.Count));
    }
  }

  add(total: Total): void {
    this.all.add(total);
  }

  addForwarded(route: i32, total: Total): void {
    this.all.add(total);
    this.routes[route].add(total === Total.ForwardedCore ? RouteTotal.Ungated : RouteTotal.Gated);
  }

  /** Records one backend response. The status is 0 when the client gave up first. */
  addResponse(route: i32, latencyMs: f64, status: i32): void {
    const unbounded = latencyMs > 1 ? i32(ceil(8 * Math.log2(latencyMs))) : 0;
    const bucket = min(unbounded, LATENCY_BUCKETS - 1);
    this.all.add(Total.FirstLatency + bucket);
    this.routes[route].add(RouteTotal.FirstLatency + bucket);
    if (status >= 502 && status <= 504) this.all.add(Total.OverloadErrors);
  }

  addDemand(route: i32, isCheckout: bool, passAgeSeconds: f64): void {
    let bin = 0;
    while (bin + 1 < PASS_AGE_BIN_COUNT && passAgeSeconds >= PASS_AGE_BINS[bin + 1]) bin++;
    this.all.add(Total.FirstPassAge + bin, isCheckout ? CHECKOUT_UNITS : 1);
    this.routes[route].add(RouteTotal.FirstPassAge + bin);
  }

  flush(): void {
    this.all.flush();
    for (let route = 0; route < this.routes.length; route++) this.routes[route].flush();
  }

  toJson(): string {
    const all = this.all;
    all.load();
    return `{
      "forwarded": {
        "core": ${all.one(Total.ForwardedCore)},
        "checkout": ${all.one(Total.ForwardedCheckout)},
        "browse": ${all.one(Total.ForwardedBrowse)}
      },
      "shed": { "checkout": ${all.one(Total.ShedCheckout)}, "browse": ${all.one(Total.ShedBrowse)} },
      "overPassLimit": ${all.one(Total.OverPassLimit)},
      "withoutPass": ${all.one(Total.WithoutPass)},
      "overloadErrors": ${all.one(Total.OverloadErrors)},
      "latency": ${all.list(Total.FirstLatency, Total.FirstPassAge)},
      "unitsByPassAge": ${all.list(Total.FirstPassAge, Total.Count)}
    }`;
  }

  routesToJson(): string {
    const routes: string[] = [];
    for (let route = 0; route < this.routes.length; route++) {
      routes.push(routeToJson(this.routeNames[route], this.routes[route]));
    }
    return `[${routes.join(",")}]`;
  }
}
