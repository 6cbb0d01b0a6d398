import { Room } from "../settings/room";
import { find, toLowerCase } from "../text/ascii";
import { byteAt, code } from "../text/bytes";
import { MethodSet, POST } from "./methods";
import { toAscii } from "./readings";

/** The first three are not gated. Among those, a request gets the highest that any reading has. */
export enum RouteClass {
  /** The request is neither limited nor timed. */
  Open,
  Core,
  /** Some reading matches no route. */
  Other,
  Checkout,
  Browse,
  /** Readings may lead to different rooms. */
  Ambiguous,
}

export function isGated(routeClass: RouteClass): bool {
  return routeClass >= RouteClass.Checkout;
}

/**
 * A router may ignore letter case (bit 0), a trailing slash (bit 1), both or neither. Paths are
 * compared in each of these four variants, or "folds".
 */
export const FOLDS = 4;

export function fold(path: string, variant: i32): string {
  const cased = variant & 1 ? toLowerCase(path) : path;
  const dropsSlash = (variant & 2) !== 0 && cased.charCodeAt(cased.length - 1) === code("/");
  return dropsSlash ? cased.slice(0, -1) : cased;
}

export function isFoldable(path: string): bool {
  return fold(path, FOLDS - 1) !== path;
}

const DIFFERS = -1;
const ENDS_EARLY = -2;

/** Returns where in `path` the pattern ends. Each `*` matches one non-empty segment. */
function endOfMatch(pattern: string, path: string): i32 {
  const patternLength = pattern.length;
  const pathLength = path.length;
  let at = 0;
  for (let i = 0; i < patternLength; i++) {
    if (at === pathLength) return ENDS_EARLY;
    const wanted = byteAt(pattern, i);
    if (wanted === code("*")) {
      if (byteAt(path, at) === code("/")) return DIFFERS;
      at = find(path, code("/"), at);
    } else if (byteAt(path, at++) !== wanted) {
      return DIFFERS;
    }
  }
  return at;
}

export class Route {
  /** True when the route's path has an upper-case letter or a trailing slash. */
  readonly isFoldable: bool;
  private readonly isPrefix: bool;
  private readonly foldedPaths: string[] = [];

  /** An empty `host` is any host. There is no `room` where no pass is needed. */
  constructor(
    pattern: string,
    readonly host: string,
    readonly methods: MethodSet,
    readonly routeClass: RouteClass,
    readonly room: Room | null,
    readonly nameIndex: i32,
  ) {
    this.isPrefix = pattern.endsWith("/*");
    const path = toAscii(this.isPrefix ? pattern.slice(0, -2) : pattern);
    this.isFoldable = isFoldable(path);
    for (let variant = 0; variant < FOLDS; variant++) this.foldedPaths.push(fold(path, variant));
  }

  get isCoreForPost(): bool {
    return this.routeClass === RouteClass.Core && (this.methods & POST) !== 0;
  }

  matchesPath(foldedPath: string, variant: i32): bool {
    const end = endOfMatch(this.foldedPaths[variant], foldedPath);
    if (end === foldedPath.length) return true;
    return this.isPrefix && end >= 0 && foldedPath.charCodeAt(end) === code("/");
  }

  /** Whether it matches every path that starts with `stem`. */
  covers(stem: string): bool {
    return this.isPrefix && this.matchesPath(stem, 0);
  }

  /** True when some router could match it to some path that starts with the stem. */
  overlaps(lowerCaseStem: string): bool {
    const end = endOfMatch(this.foldedPaths[FOLDS - 1], lowerCaseStem);
    if (end === ENDS_EARLY || end === lowerCaseStem.length - 1) return true;
    return this.isPrefix && this.matchesPath(lowerCaseStem, FOLDS - 1);
  }

  matchesHost(host: string): bool {
    if (this.host.length === 0) return true;
    return this.host.startsWith("*.") ? host.endsWith(this.host.slice(1)) : host === this.host;
  }
}
