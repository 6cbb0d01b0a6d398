// Finds a request's class and room. Backends normalise a path in different ways, each of which
// gives one "reading" of it, and the request is gated if any reading is. Mirrors
// contracts/paths/classify.ts.
import { Request } from "../host/messages";
import { Room } from "../settings/room";
import { toLowerCase } from "../text/ascii";
import { HostReader } from "./hosts";
import { ANY_METHOD, MethodSet, methodsInQuery, POST } from "./methods";
import { readingsOf } from "./readings";
import { fold, FOLDS, isFoldable, isGated, Route, RouteClass } from "./route";
import { stemOf } from "./stem";
import { WorkBudget } from "./work-budget";

export class Classification {
  routeClass: RouteClass = RouteClass.Open;
  room: Room | null = null;
  /** The index in `Settings.routeNames` under which the request is counted. */
  nameIndex: i32 = 0;

  /** Merges in the route that one more reading matches, or null if it matches none. */
  add(route: Route | null): void {
    if (route === null) {
      this.routeClass = max(this.routeClass, RouteClass.Other);
    } else if (!isGated(route.routeClass)) {
      if (route.routeClass > this.routeClass) this.nameIndex = route.nameIndex;
      this.routeClass = max(this.routeClass, route.routeClass);
    } else if (!isGated(this.routeClass)) {
      this.routeClass = route.routeClass;
      this.room = route.room;
      this.nameIndex = route.nameIndex;
    } else if (route.room !== this.room) {
      this.routeClass = RouteClass.Ambiguous;
    } else if (this.routeClass === RouteClass.Checkout) {
      if (route.routeClass !== RouteClass.Checkout) this.nameIndex = route.nameIndex;
      this.routeClass = route.routeClass;
    }
  }
}

export class Classifier {
  private readonly result: Classification = new Classification();
  readonly budget: WorkBudget = new WorkBudget();
  private readonly hostReader: HostReader;
  private readonly hasFoldableRoute: bool;
  private readonly methodsMatter: bool;

  constructor(
    private readonly routes: Route[],
    originHost: string,
  ) {
    this.hostReader = new HostReader(routes, originHost);
    this.hasFoldableRoute = routes.some((route: Route): bool => route.isFoldable);
    this.methodsMatter = routes.some((route: Route): bool => route.methods !== ANY_METHOD);
  }

  /** The result is valid until the next call. */
  classify(request: Request): Classification {
    const result = this.result;
    result.routeClass = RouteClass.Open;
    result.room = null;
    result.nameIndex = 0;
    const hosts = this.hostReader.candidateHosts(request);
    const methods = this.methodsMatter
      ? request.methods | methodsInQuery(request.target)
      : ANY_METHOD;
    const paths = readingsOf(request.target, this.budget);
    if (paths.length === 0) {
      const stem = stemOf(request.target);
      for (let h = 0; h < hosts.length; h++) this.addMatchesBelow(hosts[h], stem, methods);
    }
    for (let i = 0; i < paths.length; i++) {
      const folds = this.hasFoldableRoute || isFoldable(paths[i]) ? FOLDS : 1;
      for (let variant = 0; variant < folds; variant++) {
        const path = fold(paths[i], variant);
        for (let h = 0; h < hosts.length; h++) this.addMatches(hosts[h], path, variant, methods);
      }
    }
    return result;
  }

  /** Adds the first matching route for each method. Mirrors `routesForMethods`. */
  private addMatches(host: string, foldedPath: string, variant: i32, methods: MethodSet): void {
    let routeOfPost: Route | null = null;
    let unmatched = methods;
    for (let i = 0; i < this.routes.length && unmatched !== 0; i++) {
      const route = this.routes[i];
      const taken = route.methods & unmatched;
      if (taken === 0 || !route.matchesPath(foldedPath, variant) || !route.matchesHost(host))
        continue;
      this.result.add(route);
      if (taken & POST) routeOfPost = route;
      unmatched &= ~taken;
    }
    if (unmatched !== 0) this.result.add(null);
    if (methods & POST && methods !== ANY_METHOD) {
      this.addRoutesNamedInBody(host, foldedPath, variant, routeOfPost);
    }
  }

  /** Adds the gated routes that a POST could reach with a method override in its body. */
  private addRoutesNamedInBody(
    host: string,
    foldedPath: string,
    variant: i32,
    routeOfPost: Route | null,
  ): void {
    let unmatched = ANY_METHOD;
    for (let i = 0; i < this.routes.length && unmatched !== 0; i++) {
      const route = this.routes[i];
      if (!route.matchesPath(foldedPath, variant) || !route.matchesHost(host)) continue;
      if (route.isCoreForPost) return;
      const addsNothing =
        routeOfPost !== null && isGated(routeOfPost.routeClass) && routeOfPost.room === route.room;
      if (isGated(route.routeClass) && route.methods & unmatched && !addsNothing)
        this.result.add(route);
      unmatched &= ~route.methods;
    }
  }

  /** Adds every route that could be the first match for some path that starts with `stem`. */
  private addMatchesBelow(host: string, stem: string, methods: MethodSet): void {
    const lowerCaseStem = toLowerCase(stem);
    let unmatched = methods & POST ? ANY_METHOD : methods;
    for (let i = 0; i < this.routes.length && unmatched !== 0; i++) {
      const route = this.routes[i];
      if (!route.matchesHost(host) || !route.overlaps(lowerCaseStem)) continue;
      const counted = isGated(route.routeClass) ? ANY_METHOD : methods;
      if (route.methods & unmatched & counted) this.result.add(route);
      if (!route.covers(stem)) continue;
      unmatched &= ~route.methods;
      if (route.isCoreForPost) unmatched &= methods;
    }
    if (unmatched & methods) this.result.add(null);
  }
}
