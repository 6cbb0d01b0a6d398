// The plugin's configuration, which render/envoy/settings.ts writes.
import { ANY_METHOD, GET, HEAD, MethodSet, methodSetOf, OPTIONS } from "../paths/methods";
import { Route, RouteClass } from "../paths/route";
import { isName, isVisibleAscii, toLowerCase } from "../text/ascii";
import { Json, Kind } from "../text/json";
import { parseJson } from "../text/parse-json";
import { Mode, parseMode } from "./mode";
import { Room } from "./room";

export class Admitter {
  constructor(
    readonly cluster: string,
    readonly authority: string,
    readonly path: string,
  ) {}
}

export class Settings {
  /** Empty when the settings are good. Otherwise no other field may be used. */
  problem: string = "";
  /** Filters with one scope in one Envoy share their buckets and totals. */
  scope: string = "";
  /** The access logger only times core requests. */
  isLogger: bool = false;
  configVersion: string = "";
  mode: Mode = Mode.Enforce;
  originHost: string = "";
  routes: Route[] = [];
  /** The names that traffic is reported under. The first is for requests of no named route. */
  routeNames: string[] = ["other paths"];
  rooms: Map<string, Room> = new Map();
  requestsPerSecond: f64 = 0;
  passPerSecond: f64 = 0;
  passBurst: f64 = 0;
  admitter: Admitter | null = null;

  constructor(text: string) {
    const json = parseJson(text);
    this.check(json.kind === Kind.Object, "they must be a JSON object");
    const format = json.get("format").number;
    this.check(format === 1 || format === 2, '"format" must be 1 or 2');
    this.scope = this.text(json, "scope");
    this.isLogger = json.get("role").text === "logger";
    this.configVersion = this.text(json, "configVersion");
    this.check(isName(this.configVersion, 64), '"configVersion" must be letters and digits');
    this.mode = parseMode(json.get("mode").text);
    this.check(this.mode !== Mode.Unknown, '"mode" must be enforce, shadow or off');
    this.originHost = json.get("originHost").text;
    this.requestsPerSecond = this.positive(json, "requestsPerSecond");
    this.passPerSecond = this.positive(json.get("perPass"), "perSecond");
    this.passBurst = this.positive(json.get("perPass"), "burst");

    const rooms = json.get("rooms").members();
    for (let i = 0; i < rooms.length; i++) this.addRoom(rooms[i]);
    this.check(json.get("routes").kind === Kind.List, '"routes" must be a list');
    const routes = json.get("routes").members();
    for (let i = 0; i < routes.length; i++) this.addRoute(routes[i]);
    if (json.has("admitter")) this.setAdmitter(json.get("admitter"));
  }

  hasCheckout(): bool {
    return this.routes.some((route: Route): bool => route.routeClass === RouteClass.Checkout);
  }

  private addRoom(json: Json): void {
    const grace = json.get("checkoutGraceMs");
    this.check(grace.isAtLeast(0), '"checkoutGraceMs" must be 0 or more');
    this.rooms.set(json.name, new Room(json.name, this.text(json, "cookie"), grace.number));
  }

  private addRoute(json: Json): void {
    const path = json.get("path").text;
    this.check(path.startsWith("/"), 'a route\'s "path" must start with /');
    this.check(isVisibleAscii(path), 'a route\'s "path" must be ASCII, with escapes for the rest');
    const roomName = json.get("room").text;
    const room = this.rooms.has(roomName) ? this.rooms.get(roomName) : null;
    this.check(room !== null || !json.has("room"), `the room of ${path} is not under "rooms"`);
    const host = json.has("host") ? toLowerCase(this.text(json, "host")) : "";
    const routeClass = this.routeClass(json.get("class").text);
    const listed = json.has("methods") ? this.methods(json.get("methods")) : ANY_METHOD;
    // A payment from a page of another origin needs its CORS preflight to pass as well.
    const methods = routeClass === RouteClass.Core ? listed | OPTIONS : listed;
    this.routes.push(new Route(path, host, methods, routeClass, room, this.nameIndex(json)));
  }

  private nameIndex(route: Json): i32 {
    if (!route.has("name")) return 0;
    const name = this.text(route, "name");
    const isPlain = isVisibleAscii(name.replaceAll(" ", "")) && !name.includes('"');
    this.check(isPlain && !name.includes("\\"), 'a route\'s "name" must be ASCII, without quotes');
    if (!this.routeNames.includes(name)) this.routeNames.push(name);
    return this.routeNames.indexOf(name);
  }

  private methods(list: Json): MethodSet {
    const names = list.members();
    this.check(list.kind === Kind.List && names.length > 0, 'a route\'s "methods" must be a list');
    let methods = 0;
    for (let i = 0; i < names.length; i++) {
      const method = methodSetOf(names[i].text);
      this.check(method !== ANY_METHOD, 'a route\'s "methods" has an unknown method');
      methods |= method === GET ? GET | HEAD : method;
    }
    return methods;
  }

  private routeClass(name: string): RouteClass {
    if (name === "checkout") return RouteClass.Checkout;
    if (name === "browse") return RouteClass.Browse;
    if (name === "open") return RouteClass.Open;
    this.check(name === "core", 'a route\'s "class" must be core, checkout, browse or open');
    return RouteClass.Core;
  }

  private setAdmitter(json: Json): void {
    const cluster = this.text(json, "cluster");
    this.admitter = new Admitter(cluster, this.text(json, "authority"), this.text(json, "path"));
  }

  private text(parent: Json, name: string): string {
    const text = parent.get(name).text;
    this.check(text !== "", `"${name}" must be text`);
    return text;
  }

  private positive(parent: Json, name: string): f64 {
    const value = parent.get(name);
    this.check(value.isAtLeast(f64.MIN_VALUE), `"${name}" must be a number above 0`);
    return value.number;
  }

  private check(holds: bool, problem: string): void {
    if (!holds && this.problem === "") this.problem = problem;
  }
}
