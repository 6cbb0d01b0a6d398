// Mirrors contracts/paths/classify.ts: if any reading of a request is gated, it is gated.
import { Request } from "../host/messages";
import { Room } from "../settings/room";
import { toLowerCase } from "../text/ascii";
import { HostReader } from "./hosts";
import { readingsOf } from "./readings";
import { fold, FOLDS, isFoldable, Route, RouteClass } from "./route";
import { stemOf } from "./stem";
import { WorkBudget } from "./work-budget";

export class Classification {
  routeClass: RouteClass = RouteClass.Core;
  room: Room | null = null;

  /** Takes in the route that one more reading leads to. */
  add(route: Route | null): void {
    const isGated = this.routeClass !== RouteClass.Core && this.routeClass !== RouteClass.Open;
    if (route === null) {
      if (!isGated) this.routeClass = RouteClass.Open;
    } else if (route.routeClass === RouteClass.Core) {
      return;
    } else if (!isGated) {
      this.routeClass = route.routeClass;
      this.room = route.room;
    } else if (route.room !== this.room) {
      this.routeClass = RouteClass.Ambiguous;
    } else if (this.routeClass === RouteClass.Checkout) {
      this.routeClass = route.routeClass;
    }
  }
}

export class Classifier {
  private readonly result: Classification = new Classification();
  readonly budget: WorkBudget = new WorkBudget();
  private readonly hostReader: HostReader;
  private readonly hasFoldableRoute: bool;

  constructor(
    private readonly routes: Route[],
    originHost: string,
  ) {
    this.hostReader = new HostReader(routes, originHost);
    this.hasFoldableRoute = routes.some((route: Route): bool => route.isFoldable);
  }

  /** The result is valid until the next call. */
  classify(request: Request): Classification {
    const result = this.result;
    result.routeClass = RouteClass.Core;
    result.room = null;
    const hosts = this.hostReader.readingsOf(request);
    const paths = readingsOf(request.target, this.budget);
    if (paths.length === 0) {
      const stem = stemOf(request.target);
      for (let h = 0; h < hosts.length; h++) this.addMatchesBelow(hosts[h], stem);
    }
    for (let i = 0; i < paths.length; i++) {
      const folds = this.hasFoldableRoute || isFoldable(paths[i]) ? FOLDS : 1;
      for (let which = 0; which < folds; which++) {
        const path = fold(paths[i], which);
        for (let h = 0; h < hosts.length; h++) result.add(this.firstMatch(hosts[h], path, which));
      }
    }
    return result;
  }

  private firstMatch(host: string, foldedPath: string, which: i32): Route | null {
    for (let i = 0; i < this.routes.length; i++) {
      const route = this.routes[i];
      if (route.matchesPath(foldedPath, which) && route.matchesHost(host)) return route;
    }
    return null;
  }

  /** Takes in every route that may be the first match of some path that starts with `stem`. */
  private addMatchesBelow(host: string, stem: string): void {
    const lowerCaseStem = toLowerCase(stem);
    for (let i = 0; i < this.routes.length; i++) {
      const route = this.routes[i];
      if (!route.matchesHost(host) || !route.overlaps(lowerCaseStem)) continue;
      this.result.add(route);
      if (route.covers(stem)) return;
    }
    this.result.add(null);
  }
}
