// One pass over all headers costs less than a look-up of each, and sees repeated ones.
import { HeaderMap, readHeaders } from "./host";

/** What the filter needs of a request. A header that is missing is empty. */
export class Request {
  target: string = "";
  authority: string = "";
  forwardedHosts: string = "";
  passHeader: string = "";
  cookies: string = "";
  isGet: bool = false;
}

export class Response {
  /** 0 when there was no response. */
  status: i32 = 0;
  /** From the request's end to the backend's headers, rounded down. Negative when it is missing. */
  serviceTimeMs: i32 = -1;
}

function joined(earlier: string, separator: string, value: string): string {
  return earlier.length === 0 ? value : earlier + separator + value;
}

export function readRequest(): Request {
  const request = new Request();
  const header = readHeaders(HeaderMap.Request);
  while (header.next()) {
    if (header.isNamed(":path")) {
      request.target = header.text();
    } else if (header.isNamed(":authority")) {
      request.authority = header.text();
    } else if (header.isNamed(":method")) {
      request.isGet = header.holds("GET");
    } else if (header.isNamed("cookie")) {
      request.cookies = joined(request.cookies, ";", header.text());
    } else if (header.isNamed("surgegate-pass")) {
      request.passHeader = joined(request.passHeader, ",", header.text());
    } else if (header.isNamed("x-forwarded-host")) {
      request.forwardedHosts = joined(request.forwardedHosts, ",", header.text());
    }
  }
  return request;
}

export function readResponse(map: HeaderMap): Response {
  const response = new Response();
  const header = readHeaders(map);
  while (header.next()) {
    if (header.isNamed(":status")) response.status = header.number();
    if (header.isNamed("x-envoy-upstream-service-time")) response.serviceTimeMs = header.number();
  }
  return response;
}
