import { visitorPath, type VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { afterOrOnWake } from "./rest.ts";
import { data } from "./screen.ts";

/** How long past its due time an update may be before the connection counts as dead. */
const SILENCE_SECONDS = 10;

export type Transport = () => WebSocket | EventSource;

/** Best first. Polling is what is left. */
export const TRANSPORTS: Transport[] = [
  () => new WebSocket(location.origin.replace("http", "ws") + visitorPath(data.room, "socket")),
  () => new EventSource(visitorPath(data.room, "events")),
];

/**
 * Hands on each status until `hear` says stop or the connection is lost.
 * Resolves to the last one, or to `undefined` if the transport does not work here.
 */
export function listen(
  open: Transport,
  hear: (status: VisitorStatus) => "go on" | "stop",
): Promise<VisitorStatus | undefined> {
  return new Promise<VisitorStatus | undefined>((resolve) => {
    const connection = open();
    let last: VisitorStatus | undefined;
    const hangUp = (): void => {
      cancelWatch();
      connection.close();
      resolve(last);
    };
    let cancelWatch = afterOrOnWake(SILENCE_SECONDS, hangUp);
    connection.addEventListener("error", hangUp);
    connection.addEventListener("close", hangUp);
    connection.onmessage = (event: MessageEvent<string>) => {
      last = JSON.parse(event.data) as VisitorStatus;
      cancelWatch();
      cancelWatch = afterOrOnWake(last.retryAfterSeconds + SILENCE_SECONDS, hangUp);
      if (hear(last) === "stop") hangUp();
    };
  }).catch(() => undefined);
}
