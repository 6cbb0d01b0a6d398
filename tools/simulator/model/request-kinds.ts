// Divides the requests of each class among the kinds of request that a site has.
import { clamp, sumOf } from "../../../admitter/index.ts";
import type { Random } from "../../shared/random.ts";
import type { RequestClass, RequestKind, Site } from "../site.ts";
import { binomial } from "./noise.ts";

/** The site's own kinds, and then a plain kind of each class, which has the rest of its share. */
export function kindsAt(site: Site, second: number): RequestKind[] {
  const own = site.requestKinds.map((kind) => (second < kind.from ? { ...kind, share: 0 } : kind));
  const plain = (route: string, requestClass: RequestClass, units: number): RequestKind => {
    const share = 1 - sumOf(own, (kind) => (kind.class === requestClass ? kind.share : 0));
    return { route, class: requestClass, share, units, outsideMs: 0, from: -Infinity };
  };
  return [
    ...own,
    plain("/pay/*", "core", 1),
    plain("/checkout", "checkout", site.checkoutUnits),
    plain("/*", "browse", 1),
  ];
}

/** The mean work of one request of a class, once every kind has begun. */
function meanUnits(site: Site, requestClass: RequestClass): number {
  return sumOf(kindsAt(site, Infinity), (kind) =>
    kind.class === requestClass ? kind.share * kind.units : 0,
  );
}

/** The work that one issued pass brings, on average. */
export function unitsPerPass(site: Site): number {
  return (
    (site.pages * meanUnits(site, "browse") + meanUnits(site, "checkout")) * (1 - site.noShows)
  );
}

/** Returns a whole number of requests for each kind. */
export function drawKinds(
  kinds: RequestKind[],
  requests: Record<RequestClass, number>,
  random: Random,
): number[] {
  const left = { ...requests };
  const shareLeft = { core: 1, checkout: 1, browse: 1 };
  return kinds.map((kind) => {
    const chance = clamp(kind.share / shareLeft[kind.class], 0, 1);
    const count = binomial(Math.floor(left[kind.class] + random()), chance, random);
    left[kind.class] = Math.max(0, left[kind.class] - count);
    shareLeft[kind.class] -= kind.share;
    return count;
  });
}
