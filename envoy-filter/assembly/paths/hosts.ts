import { Request } from "../host/messages";
import { isDigit, toLowerCase, trimmed } from "../text/ascii";
import { code } from "../text/bytes";
import { Route } from "./route";

/** An X-Forwarded-Host with more entries is treated as matching any host, which bounds the work. */
const MAX_FORWARDED_HOSTS = 8;

/** Returns the host in lower case, without the port or a final dot. */
function hostOf(authority: string): string {
  let end = authority.length;
  while (isDigit(authority.charCodeAt(end - 1))) end--;
  end = authority.charCodeAt(end - 1) === code(":") ? end - 1 : authority.length;
  if (authority.charCodeAt(end - 1) === code(".")) end--;
  return toLowerCase(authority.substring(0, end));
}

/** Works out which hosts a request may be meant for. */
export class HostReader {
  /** Each host that a route names, plus "", which stands for any host that none names. */
  private readonly allRouteHosts: string[] = [""];

  /** `originHost` is the name by which the Worker reaches this Envoy, or empty. */
  constructor(
    routes: Route[],
    private readonly originHost: string,
  ) {
    for (let i = 0; i < routes.length; i++) {
      if (!this.allRouteHosts.includes(routes[i].host)) this.allRouteHosts.push(routes[i].host);
    }
  }

  candidateHosts(request: Request): string[] {
    const hostsMatter = this.allRouteHosts.length > 1;
    if (!hostsMatter) return this.allRouteHosts;

    const hosts =
      request.forwardedHosts === "" ? new Array<string>() : request.forwardedHosts.split(",");
    if (hosts.length > MAX_FORWARDED_HOSTS) return this.allRouteHosts;
    for (let i = 0; i < hosts.length; i++) hosts[i] = hostOf(trimmed(hosts[i]));

    // The Worker sends every request to the origin's name, with the visitor's host in the header.
    const authority = hostOf(request.authority);
    if (this.originHost === "" || authority !== this.originHost) hosts.push(authority);
    return hosts.length === 0 ? this.allRouteHosts : hosts;
  }
}
