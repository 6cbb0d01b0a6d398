import { Room } from "../settings/room";
import { toLowerCase } from "../text/ascii";
import { code } from "../text/bytes";
import { toAscii } from "./readings";

export enum RouteClass {
  /** Every reading is a core route. */
  Core,
  /** No reading is gated. */
  Open,
  Checkout,
  Browse,
  /** Readings may lead to different rooms. */
  Ambiguous,
}

/** Routers may ignore letter case (bit 0), a trailing slash (bit 1), both or neither. */
export const FOLDS = 4;

export function fold(path: string, which: i32): string {
  const cased = which & 1 ? toLowerCase(path) : path;
  const dropsSlash = (which & 2) !== 0 && cased.charCodeAt(cased.length - 1) === code("/");
  return dropsSlash ? cased.slice(0, -1) : cased;
}

export function isFoldable(path: string): bool {
  return fold(path, FOLDS - 1) !== path;
}

export class Route {
  /** Whether some fold changes its path. */
  readonly isFoldable: bool;
  private readonly isPrefix: bool;
  private readonly foldedPaths: string[] = [];

  /** An empty `host` is any host. There is no `room` where no pass is needed. */
  constructor(
    pattern: string,
    readonly host: string,
    readonly routeClass: RouteClass,
    readonly room: Room | null,
  ) {
    this.isPrefix = pattern.endsWith("/*");
    const path = toAscii(this.isPrefix ? pattern.slice(0, -2) : pattern);
    this.isFoldable = isFoldable(path);
    for (let which = 0; which < FOLDS; which++) this.foldedPaths.push(fold(path, which));
  }

  matchesPath(foldedPath: string, which: i32): bool {
    const own = this.foldedPaths[which];
    if (foldedPath.length === own.length) return foldedPath === own;
    return (
      this.isPrefix && foldedPath.charCodeAt(own.length) === code("/") && foldedPath.startsWith(own)
    );
  }

  /** Whether it matches every path that starts with `stem`. */
  covers(stem: string): bool {
    return this.isPrefix && this.matchesPath(stem, 0);
  }

  /** Whether some router may take it for some path that starts with the stem. */
  overlaps(lowerCaseStem: string): bool {
    if (this.isPrefix && this.matchesPath(lowerCaseStem, FOLDS - 1)) return true;
    return `${this.foldedPaths[FOLDS - 1]}/`.startsWith(lowerCaseStem);
  }

  matchesHost(host: string): bool {
    if (this.host.length === 0) return true;
    return this.host.startsWith("*.") ? host.endsWith(this.host.slice(1)) : host === this.host;
  }
}
