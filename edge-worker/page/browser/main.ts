// The waiting page's script: join, follow the line, then leave with a pass.
import type { VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { PROBE_COOKIE } from "../names.ts";
import { shouldRejoin } from "../view.ts";
import { ask, join } from "./calls.ts";
import { bindBackLink, leave } from "./leave.ts";
import { listen, TRANSPORTS } from "./live.ts";
import { rest } from "./rest.ts";
import { data, firstScene, onRejoin, show } from "./screen.ts";

/** A wait this short is not worth a connection. */
const SHORT_WAIT_SECONDS = 3;
const RECONNECT_SPREAD_SECONDS = 4;
/** Transports that failed are tried again after this many polls: the cause may have been a deploy. */
const POLLS_BEFORE_RETRY = 30;
/** Streams end with a lapsed ticket, so its page polls for news. A hidden tab polls less often. */
const LAPSED_POLL_SECONDS = { visible: 4, hidden: 60 };
/** A reset is heard by the whole line at once, which must not join again in one second. */
const REJOIN_SPREAD_SECONDS = 3;

let attempts = 0;

const needsUs = ({ state }: VisitorStatus): boolean => state === "called" || state === "lapsed";

async function nextInLine(status: VisitorStatus): Promise<VisitorStatus | undefined> {
  const transport = TRANSPORTS[attempts % (TRANSPORTS.length + POLLS_BEFORE_RETRY)];
  const isShort = (status.etaSeconds ?? Infinity) <= SHORT_WAIT_SECONDS;
  if (transport === undefined || isShort || status.state === "ended") {
    if (transport === undefined) attempts += 1;
    await rest(status.retryAfterSeconds);
    return (await ask("status")).status;
  }
  const last = await listen(transport, (heard) => {
    show(heard);
    return needsUs(heard) ? "stop" : "go on";
  });
  if (last === undefined) attempts += 1;
  else if (needsUs(last)) return last;
  await rest(0, last === undefined ? 1 : RECONNECT_SPREAD_SECONDS);
  return (await ask("status")).status;
}

/** Shows the news until the visitor asks to join again, or their turn no longer stands as missed. */
async function afterMissedTurn(): Promise<VisitorStatus | undefined> {
  const pressed = new Promise<"pressed">((resolve) => onRejoin(() => resolve("pressed")));
  for (;;) {
    const polled = rest(LAPSED_POLL_SECONDS[document.visibilityState]).then(() => ask("status"));
    const reply = await Promise.race([pressed, polled]);
    if (reply === "pressed") return (await join()).status;
    const { status } = reply;
    if (status?.state !== "lapsed" || shouldRejoin(status)) return status;
    show(status);
  }
}

/** Resolves to the next status to act on, or to `undefined` when it is time to leave the page. */
async function act(status: VisitorStatus): Promise<VisitorStatus | undefined> {
  if (status.state === "called") {
    const reply = await ask("pass");
    if (reply.ok || reply.status === undefined) return undefined;
    await rest(1);
    return reply.status;
  }
  if (shouldRejoin(status)) {
    await rest(0, REJOIN_SPREAD_SECONDS);
    return (await join()).status;
  }
  if (status.state === "lapsed") return afterMissedTurn();
  if (status.ticket !== null) return nextInLine(status);
  if (status.state !== "ended") return (await join()).status;
  // Nobody can join an ended room, but a raised budget may open it again.
  await rest(2 * status.retryAfterSeconds);
  return data.form === undefined ? undefined : (await join()).status;
}

async function wait(): Promise<void> {
  let status: VisitorStatus | undefined = data.status;
  bindBackLink();
  if (firstScene === "refused") {
    await rest(status.retryAfterSeconds, status.retryAfterSeconds);
    return leave();
  }
  if (!document.cookie.includes(`${PROBE_COOKIE}=`)) return show(status, "cookies");
  // The door was full a moment ago, when this page was served.
  if (status.state === "called") await rest(1);
  while (status !== undefined) {
    show(status);
    status = await act(status);
  }
  await leave();
}

void wait();
