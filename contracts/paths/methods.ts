// Frameworks let a request override its HTTP method with a header or a `_method` parameter. This
// file works out which methods a backend may take a request for, and which routes those match.
import { isGated } from "./pattern.ts";

export const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;

export const OVERRIDE_HEADERS = ["x-http-method-override", "x-http-method", "x-method-override"];

/** A set of methods, with one bit for each of `METHODS`. */
export type MethodSet = number;

export const ANY_METHOD: MethodSet = (1 << METHODS.length) - 1;

/** A name that is not one of `METHODS` counts as all of them, since a backend may take it for any. */
export function methodSetOf(name: string): MethodSet {
  const index = METHODS.findIndex((method) => method === name);
  return index === -1 ? ANY_METHOD : 1 << index;
}

export const POST = methodSetOf("POST");
const OPTIONS = methodSetOf("OPTIONS");

/** What these rules need of a route in the config. */
interface MethodRule {
  class: string;
  methods?: readonly string[];
  room?: string;
}

/** The methods that a route lists. GET covers HEAD, because one handler answers both. */
export function listedMethodsOf({ methods }: MethodRule): MethodSet {
  if (methods === undefined) return ANY_METHOD;
  const listed = methods.includes("GET") ? [...methods, "HEAD"] : methods;
  return listed.reduce((set, name) => set | methodSetOf(name), 0);
}

/**
 * The methods that a route matches. A core route also matches OPTIONS, because a browser sends no
 * payment to another origin unless its CORS preflight succeeds.
 */
export function methodsOf(route: MethodRule): MethodSet {
  return listedMethodsOf(route) | (route.class === "core" ? OPTIONS : 0);
}

/** The parts of a request, besides its target, that name a method. A `Request` has them. */
export interface MethodAndHeaders {
  method: string;
  headers: { get(name: string): string | null };
}

/** PHP drops the spaces before a parameter's name, and reads `.method` as `_method`. */
const METHOD_PARAMETER = /^[ +]*[_.]METHOD(?![\w-])=?([^]*)/;

function methodsInQuery(target: string): MethodSet {
  if (!target.includes("?")) return 0;
  let named = 0;
  for (const parameter of target.slice(target.indexOf("?") + 1).split(/[&;]/)) {
    const decoded = parameter.replace(/%[0-7][0-9a-f]/gi, decodeURIComponent).toUpperCase();
    const [, value] = METHOD_PARAMETER.exec(decoded) ?? [];
    if (value !== undefined) named |= methodSetOf(value);
  }
  return named;
}

/** The method that a request is sent with, and those in its override headers and `_method`. */
export function namedMethods(target: string, { method, headers }: MethodAndHeaders): MethodSet {
  let named = methodSetOf(method) | methodsInQuery(target);
  for (const header of OVERRIDE_HEADERS) {
    const value = headers.get(header);
    if (value) named |= methodSetOf(value.toUpperCase());
  }
  return named;
}

export function isCoreForPost(route: MethodRule): boolean {
  return route.class === "core" && (methodsOf(route) & POST) !== 0;
}

/**
 * The gated routes that a POST may reach by naming another method in its body, which we never read.
 * Routes after a core route for POST do not count, or they would put every payment in the line.
 */
function routesNamedInBody<Route extends MethodRule>(onPath: readonly Route[]): Route[] {
  const reached: Route[] = [];
  let unmatched = ANY_METHOD;
  for (const route of onPath) {
    if (isCoreForPost(route)) break;
    if (isGated(route) && methodsOf(route) & unmatched) reached.push(route);
    unmatched &= ~methodsOf(route);
  }
  return reached;
}

/**
 * Of the routes that match a request's host and path, those that its methods lead to. `undefined`
 * stands for a method that no route matches.
 */
export function routesForMethods<Route extends MethodRule>(
  onPath: readonly Route[],
  named: MethodSet,
): (Route | undefined)[] {
  const reached: (Route | undefined)[] = [];
  let unmatched = named;
  for (const route of onPath) {
    if (methodsOf(route) & unmatched) reached.push(route);
    unmatched &= ~methodsOf(route);
  }
  if (unmatched !== 0) reached.push(undefined);
  if ((named & POST) === 0) return reached;

  // A POST to a checkout route stays a checkout, although the same room gates GET there as browse.
  const own = onPath.find((route) => methodsOf(route) & POST);
  const addsNothing = (route: Route): boolean =>
    own !== undefined && isGated(own) && own.room === route.room;
  return [...reached, ...routesNamedInBody(onPath).filter((route) => !addsNothing(route))];
}
