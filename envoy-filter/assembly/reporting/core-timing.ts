// Core routes have the filter switched off. The same module, loaded as an access logger in a VM of
// its own, times them after they have ended, where nothing that it does can fail them.
import { durationPropertyMs, header, HeaderMap, statusOf } from "../host/host";
import { bytesOf } from "../text/bytes";
import { Total, Totals } from "./totals";

const SERVICE_TIME = bytesOf("x-envoy-upstream-service-time");
const BACKEND_LATENCY = bytesOf("response\0backend_latency");
const REQUEST_DURATION = bytesOf("request\0duration");

function latencyMs(): f64 {
  // The best measure, since a slow client does not count. Envoy rounds it down to milliseconds.
  const serviceTimeMs = parseFloat(header(HeaderMap.Response, SERVICE_TIME));
  if (serviceTimeMs >= 0) return serviceTimeMs + 0.5;
  const backendMs = durationPropertyMs(BACKEND_LATENCY);
  // A timeout or a reset leaves only the length of the whole request.
  return backendMs >= 0 ? backendMs : durationPropertyMs(REQUEST_DURATION);
}

export function countCoreRequest(totals: Totals): void {
  totals.add(Total.ForwardedCore);
  totals.addAnswer(latencyMs(), statusOf(HeaderMap.Response));
}
