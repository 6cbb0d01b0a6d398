import { seededRandom } from "../../tools/shared/random.ts";
import { Sightings } from "../room-client/sightings.ts";
import { Room } from "../room/room.ts";
import { statusOfTicket } from "../status/from-snapshot.ts";
import { placesAhead } from "../status/lane-position.ts";
import { memorySql, rulesOf } from "./sqlite.ts";

export const START_MS = Date.parse("2027-03-01T00:00:00Z");

export const isPass = (answer) => typeof answer === "object";

/** A real room on a clock that the test advances. */
export function clockedRoom(config, seed = 1) {
  const { sql, bytes } = memorySql();
  const random = seededRandom(seed);
  const start = (rules) => new Room(sql, rulesOf(rules), () => Math.floor(random() * 2 ** 32));
  let room = start(config);
  const exchange = (operations) => room.exchange("test", operations, it.nowMs);
  const send = (one) => exchange([one]).answers[0];
  const it = {
    nowMs: START_MS,
    sql,
    bytes,
    send,
    snapshot: () => exchange([]).snapshot,
    applyCommand: (command) => room.applyCommand(command, it.nowMs).report,
    report: () => it.applyCommand({ action: "notice", text: it.snapshot().notice }),
    setRate: (admitPerSecond, more = {}) =>
      it.applyCommand({
        action: "rate",
        admitPerSecond,
        validForMs: 1e9,
        fallbackPerSecond: 1,
        mode: "enforce",
        ...more,
      }),
    /** `newcomer` is an address or an invitee, or a function that gives one for each index. */
    join(count, newcomer = {}) {
      const joinOf = (_, index) => ({
        kind: "join",
        wantsTicket: true,
        ...(typeof newcomer === "function" ? newcomer(index) : newcomer),
      });
      return exchange(Array.from({ length: count }, joinOf)).answers;
    },
    /** Reports these tickets as present, as their holders' polls would. */
    see(tickets) {
      const sightings = new Sightings();
      for (const ticket of tickets) sightings.add(ticket);
      exchange(sightings.take());
    },
    statusOf: (ticket) => statusOfTicket({ ...ticket, token: "" }, it.snapshot(), it.nowMs, false),
    walkIn: (newcomer = {}) => send({ kind: "walkIn", shadow: false, ...newcomer }),
    redeem: (ticket) => send({ kind: "redeem", ticket }),
    end: (admission) => send({ kind: "end", admission }),
    calledOf(tickets) {
      const snapshot = it.snapshot();
      return tickets.filter((ticket) => placesAhead(ticket, snapshot) === 0);
    },
    /** Lets time pass, with a tick and a call of `each` every quarter of a second. */
    pass(seconds, each = () => {}) {
      for (let step = 0; step < seconds * 4; step++) {
        it.nowMs += 250;
        room.tick(it.nowMs);
        each();
      }
    },
    /** Lets time pass while these visitors poll, and redeem when they can. Returns who got in, and when. */
    redeemWhenCalled(tickets, seconds) {
      const outside = new Set(tickets);
      const admissions = [];
      it.pass(seconds, () => {
        if (it.nowMs % 2000 < 250) it.see(outside);
        for (const ticket of it.calledOf([...outside])) {
          const pass = it.redeem(ticket);
          if (!isPass(pass)) continue;
          outside.delete(ticket);
          admissions.push({ number: ticket.number, ticket, pass, atMs: it.nowMs });
        }
      });
      return admissions;
    },
    restart(downSeconds = 0, newConfig = config) {
      it.nowMs += downSeconds * 1000;
      room = start(newConfig);
    },
  };
  return it;
}

/** How far the busiest stretch of these times exceeds `perSecond`. */
export function burstOf(timesMs, perSecond) {
  let level = 0;
  let max = 0;
  for (const [index, atMs] of timesMs.entries()) {
    const drained = ((atMs - (timesMs[index - 1] ?? atMs)) * perSecond) / 1000;
    level = Math.max(0, level - drained) + 1;
    max = Math.max(max, level);
  }
  return Math.round(max * 1e6) / 1e6;
}
