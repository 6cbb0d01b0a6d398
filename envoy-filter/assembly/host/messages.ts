// Reads the headers that the filter needs. One loop over all headers costs less than a host call
// for each, and it also sees headers that are repeated.
import { isOverrideHeader, MethodSet, overridingMethods, sentMethod } from "../paths/methods";
import { code } from "../text/bytes";
import { HeaderCursor } from "./headers";
import { HeaderMap, readHeaders } from "./host";

/** What the filter needs of a request. A header that is missing is empty. */
export class Request {
  target: string = "";
  authority: string = "";
  /** The method that it is sent with, and those in its override headers. */
  methods: MethodSet = 0;
  forwardedHosts: string = "";
  passHeader: string = "";
  networkHeader: string = "";
  cookies: string = "";
}

export class Response {
  /** 0 when there was no response. */
  status: i32 = 0;
  /** The time from the request's end to the response headers, rounded down. -1 if missing. */
  serviceTimeMs: f64 = -1;
}

// These objects are reused for every message, because allocation is much of the filter's cost.
const request = new Request();
const response = new Response();

function joined(earlier: string, separator: string, value: string): string {
  return earlier.length === 0 ? value : earlier + separator + value;
}

function readPseudoHeader(header: HeaderCursor): void {
  if (header.isNamed(":path")) request.target = header.text();
  else if (header.isNamed(":authority")) request.authority = header.text();
  else if (header.isNamed(":method")) request.methods |= sentMethod(header);
}

function readXHeader(header: HeaderCursor): void {
  if (header.isNamed("x-forwarded-host")) {
    request.forwardedHosts = joined(request.forwardedHosts, ",", header.text());
  } else if (isOverrideHeader(header)) {
    request.methods |= overridingMethods(header.text());
  }
}

/** The result is valid only until the next call. */
export function readRequest(): Request {
  request.target = request.authority = request.forwardedHosts = "";
  request.passHeader = request.networkHeader = request.cookies = "";
  request.methods = 0;
  const header = readHeaders(HeaderMap.Request);
  while (header.next()) {
    // Checking the first character first skips most of the comparisons.
    const initial = header.initial();
    if (initial === code(":")) {
      readPseudoHeader(header);
    } else if (initial === code("x")) {
      readXHeader(header);
    } else if (initial === code("c") && header.isNamed("cookie")) {
      request.cookies = joined(request.cookies, ";", header.text());
    } else if (initial === code("s") && header.isNamed("surgegate-pass")) {
      request.passHeader = joined(request.passHeader, ",", header.text());
    } else if (initial === code("s") && header.isNamed("surgegate-network")) {
      request.networkHeader = header.text();
    }
  }
  return request;
}

/** The result is valid only until the next call. */
export function readResponse(map: HeaderMap): Response {
  response.status = 0;
  response.serviceTimeMs = -1;
  const header = readHeaders(map);
  while (header.next()) {
    if (header.isNamed(":status")) response.status = i32(header.number());
    if (header.isNamed("x-envoy-upstream-service-time")) response.serviceTimeMs = header.number();
  }
  return response;
}
