import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { afterOrOnWake } from "./sleep.ts";
import { data } from "./screen.ts";

/** How long past its due time an update may be before the connection counts as dead. */
const SILENCE_SECONDS = 10;

export type Transport = () => WebSocket | EventSource;

/** In order of preference. When all of them fail, the page polls. */
export const TRANSPORTS: Transport[] = [
  () => new WebSocket(location.origin.replace("http", "ws") + visitorPath(data.room, "socket")),
  () => new EventSource(visitorPath(data.room, "events")),
];

/**
 * Passes each status to `onStatus` until that says stop or the connection is lost. Resolves to the
 * last status, or to `undefined` if the transport does not work here.
 */
export function listen(
  open: Transport,
  onStatus: (status: VisitorStatus) => "continue" | "stop",
): Promise<VisitorStatus | undefined> {
  return new Promise<VisitorStatus | undefined>((resolve) => {
    const connection = open();
    let last: VisitorStatus | undefined;
    const disconnect = (): void => {
      cancelTimeout();
      connection.close();
      resolve(last);
    };
    let cancelTimeout = afterOrOnWake(SILENCE_SECONDS, disconnect);
    connection.addEventListener("error", disconnect);
    connection.addEventListener("close", disconnect);
    connection.onmessage = (event: MessageEvent<string>) => {
      last = JSON.parse(event.data) as VisitorStatus;
      cancelTimeout();
      cancelTimeout = afterOrOnWake(last.retryAfterSeconds + SILENCE_SECONDS, disconnect);
      if (onStatus(last) === "stop") disconnect();
    };
  }).catch(() => undefined);
}
