// The waiting page's script: join, follow the line, then leave with a pass.
import type { VisitorStatus } from "../../../contracts/messages/visitor.ts";
import { PROBE_COOKIE } from "../../http/page-names.ts";
import { shouldRejoin } from "../view.ts";
import { callWorker, join } from "./calls.ts";
import { bindBackLink, leave } from "./leave.ts";
import { listen, TRANSPORTS } from "./live.ts";
import { sleep } from "./sleep.ts";
import { data, initialPageState, onRejoin, show } from "./screen.ts";
import { bindTransfer } from "./transfer.ts";

/** A wait this short is not worth a connection. */
const SHORT_WAIT_SECONDS = 3;
/** Less than the 30 s after which many proxies give up on a request. */
const LONG_POLL_SECONDS = 25;
const RECONNECT_SPREAD_SECONDS = 4;
/** Transports that failed are tried again after this many polls: the cause may have been a deploy. */
const POLLS_BEFORE_RETRY = 30;
/** A lapsed ticket gets no stream, so its page polls for notices. A hidden tab polls less often. */
const LAPSED_POLL_SECONDS = { visible: 4, hidden: 60 };
/** Every page learns of a reset at once, so their joins are spread over this time. */
const REJOIN_SPREAD_SECONDS = 3;
/** An invite-only room may be opened to everyone later. */
const UNINVITED_RELOAD_SECONDS = 30;

let attempts = 0;
let arePollsHeld = true;

const needsAction = ({ state }: VisitorStatus): boolean => state === "called" || state === "lapsed";

/**
 * The Worker holds a poll until there is news, unless it has too many connections. After a sleep
 * there may be news already, so that poll asks to be held only for a moment.
 */
async function poll({ retryAfterSeconds }: VisitorStatus): Promise<VisitorStatus | undefined> {
  if (!arePollsHeld) await sleep(retryAfterSeconds);
  const { status, wasHeld } = await callWorker("status", arePollsHeld ? LONG_POLL_SECONDS : 1);
  arePollsHeld = wasHeld;
  return status;
}

async function nextStatus(status: VisitorStatus): Promise<VisitorStatus | undefined> {
  const transport = TRANSPORTS[attempts % (TRANSPORTS.length + POLLS_BEFORE_RETRY)];
  const isShort = (status.etaSeconds ?? Infinity) <= SHORT_WAIT_SECONDS;
  if (transport === undefined || isShort || status.state === "ended") {
    if (transport === undefined) attempts += 1;
    return poll(status);
  }
  const last = await listen(transport, (received) => {
    show(received);
    return needsAction(received) ? "stop" : "continue";
  });
  if (last === undefined) attempts += 1;
  else if (needsAction(last)) return last;
  await sleep(0, last === undefined ? 1 : RECONNECT_SPREAD_SECONDS);
  return (await callWorker("status")).status;
}

/** Polls and shows the status until the visitor presses "Join again", or is no longer lapsed. */
async function waitForRejoin(): Promise<VisitorStatus | undefined> {
  const pressed = new Promise<"pressed">((resolve) => onRejoin(() => resolve("pressed")));
  for (;;) {
    const polled = sleep(LAPSED_POLL_SECONDS[document.visibilityState]).then(() =>
      callWorker("status"),
    );
    const reply = await Promise.race([pressed, polled]);
    if (reply === "pressed") return (await join()).status;
    const { status } = reply;
    if (status?.state !== "lapsed" || shouldRejoin(status)) return status;
    show(status);
  }
}

/** Resolves to the next status to act on, or to `undefined` when it is time to leave the page. */
async function handleStatus(status: VisitorStatus): Promise<VisitorStatus | undefined> {
  if (status.state === "called") {
    const reply = await callWorker("pass");
    if (reply.ok || reply.status === undefined) return undefined;
    await sleep(1);
    return reply.status;
  }
  if (shouldRejoin(status)) {
    await sleep(0, REJOIN_SPREAD_SECONDS);
    return (await join()).status;
  }
  if (status.state === "lapsed") return waitForRejoin();
  if (status.ticket !== null) return nextStatus(status);
  if (status.state !== "ended") return (await join()).status;
  // Nobody can join an ended room, but a raised budget may open it again.
  await sleep(2 * status.retryAfterSeconds);
  return data.form === undefined ? undefined : (await join()).status;
}

async function wait(): Promise<void> {
  let status: VisitorStatus | undefined = data.status;
  bindBackLink();
  bindTransfer();
  if (initialPageState === "uninvited") {
    await sleep(UNINVITED_RELOAD_SECONDS, UNINVITED_RELOAD_SECONDS);
    return data.form === undefined ? leave() : undefined;
  }
  if (initialPageState === "refused") {
    await sleep(status.retryAfterSeconds, status.retryAfterSeconds);
    return leave();
  }
  if (!document.cookie.includes(`${PROBE_COOKIE}=`)) return show(status, "cookies");
  // The room could not admit this visitor when it served the page, so wait before trying again.
  if (status.state === "called") await sleep(1);
  while (status !== undefined) {
    show(status);
    status = await handleStatus(status);
  }
  await leave();
}

void wait();
