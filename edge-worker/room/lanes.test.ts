import { describe, expect, it } from "vitest";
import { burstOf, clockedRoom, isPass, START_MS } from "../testing/clocked-room.ts";
import { sentSettingsOf } from "../testing/sqlite.ts";

const config = { admitPerSecond: { fixed: 10 }, lanes: { members: { share: "30%" } } };
const roomWith = (more = {}) => clockedRoom({ ...config, ...more });
const invited =
  (lane, prefix = lane) =>
  (index) => ({ invitee: { account: `${prefix}-${index}`, lane } });
const inLane = (admissions, lane) => admissions.filter(({ ticket }) => ticket.lane === lane);
const numbers = (list) => list.map(({ number }) => number);
const upTo = (length) => Array.from({ length }, (_, index) => index + 1);

describe("lanes", () => {
  it("share the rate, each in the order of joining", () => {
    const room = roomWith();
    const admissions = room.redeemWhenCalled(
      [...room.join(500), ...room.join(500, invited("members"))],
      20,
    );
    expect(numbers(inLane(admissions, "members"))).toEqual(upTo(60));
    expect(numbers(inLane(admissions, undefined))).toEqual(upTo(140));
    expect(
      burstOf(
        admissions.map(({ atMs }) => atMs),
        10,
      ),
    ).toBeLessThanOrEqual(10);
    expect(new Set(admissions.map(({ pass }) => pass.jti)).size).toBe(200);
    expect(room.report()).toMatchObject({
      waiting: 800,
      totals: { joined: 1000, admitted: 200 },
      lanes: {
        main: { share: 0.7, waiting: 360, present: 360, joined: 500, admitted: 140, lapsed: 0 },
        members: { share: 0.3, waiting: 440, present: 440, admitted: 60, waitSeconds: { p99: 20 } },
      },
    });
  });

  it.each([
    ["members", 5, 500],
    ["main", 500, 5],
  ])("give what the %s lane leaves unused to the other", (_, members, others) => {
    const room = roomWith();
    const tickets = [...room.join(others), ...room.join(members, invited("members"))];
    expect(room.redeemWhenCalled(tickets, 20)).toHaveLength(200);
  });

  it("save up nothing while they are empty", () => {
    const room = roomWith();
    const others = room.join(500);
    room.redeemWhenCalled(others, 20);
    const admissions = room.redeemWhenCalled(
      [...others.slice(200), ...room.join(99, invited("members"))],
      2,
    );
    expect(inLane(admissions, "members")).toHaveLength(6);
  });

  it("leave the main lane what is unused when their shares add up to 100%", () => {
    const room = roomWith({ lanes: { members: { share: "100%" } } });
    const admissions = room.redeemWhenCalled(
      [...room.join(50), ...room.join(20, invited("members"))],
      4,
    );
    expect([inLane(admissions.slice(0, 20), "members").length, admissions.length]).toEqual([
      20, 40,
    ]);
  });

  it("share admissions and not calls, when half of one lane does not show up", () => {
    const room = roomWith();
    const members = room.join(900, invited("members"));
    const others = room.join(900);
    const comers = [...others, ...members.filter(({ number }) => number % 2 === 0)];
    room.redeemWhenCalled(comers, 10);
    const uncalled = comers.filter((ticket) => room.statusOf(ticket).state !== "called");
    const admissions = room.redeemWhenCalled(uncalled, 30);
    expect(inLane(admissions, "members").length / admissions.length).toBeCloseTo(0.3, 1);
  });

  it("share the slots of maxActive as they come free", () => {
    const room = roomWith({ maxActive: 1, passTtl: "2s" });
    const admissions = room.redeemWhenCalled(
      [...room.join(50), ...room.join(50, invited("members"))],
      70,
    );
    expect(inLane(admissions.slice(0, 30), "members")).toHaveLength(9);
  });

  it("are each shuffled at the opening, and keep their shares", () => {
    const room = roomWith({ schedule: { opensAt: new Date(START_MS + 10_000).toISOString() } });
    const early = [...room.join(70), ...room.join(30, invited("members"))];
    room.pass(10);
    const late = room.join(3, invited("members", "late"));
    const admissions = room.redeemWhenCalled([...early, ...late], 11);
    const members = numbers(inLane(admissions, "members"));
    expect(members.slice(0, 30)).not.toEqual(upTo(30));
    expect([...members.slice(0, 30).toSorted((a, b) => a - b), ...members.slice(30)]).toEqual(
      upTo(33),
    );
    expect(inLane(admissions.slice(0, 50), "members")).toHaveLength(15);
  });

  it("may be added, changed and removed while people wait in them", () => {
    const room = roomWith({ lanes: {} });
    const setLanes = (lanes) =>
      room.applyCommand({ action: "settings", settings: sentSettingsOf({ ...config, lanes }) });
    let waiting = room.join(500);
    const membersInNextTenSeconds = () => {
      const admissions = room.redeemWhenCalled(waiting, 10);
      waiting = waiting.filter((ticket) => !admissions.some((it) => it.ticket === ticket));
      return inLane(admissions, "members").length;
    };
    expect(setLanes({ members: { share: "30%" } }).lanes.members).toMatchObject({
      share: 0.3,
      joined: 0,
    });
    waiting.push(...room.join(100, invited("members")));
    expect(membersInNextTenSeconds()).toBe(30);
    setLanes({ members: { share: "50%" } });
    expect(membersInNextTenSeconds()).toBe(50);

    setLanes({});
    room.restart();
    room.pass(0.25);
    expect(room.join(1, invited("members", "late"))[0]).toMatchObject({
      lane: undefined,
      invited: true,
    });
    expect(membersInNextTenSeconds()).toBe(20);
    expect(room.report().lanes.members).toMatchObject({ share: 0, waiting: 0, admitted: 100 });
  });

  it("are emptied even if a deploy removes them right after their first ticket", () => {
    const room = roomWith();
    const tickets = room.join(3, invited("members"));
    room.restart(1, { ...config, lanes: {} });
    expect(room.redeemWhenCalled(tickets, 2)).toHaveLength(3);
  });

  it("take the name of an object's property for no lane", () => {
    expect(roomWith().join(1, invited("constructor"))[0].lane).toBeUndefined();
  });

  it("keep their claim windows apart, and are all voided by a reset", () => {
    const room = roomWith({ claimWindow: "10s" });
    const [absent] = room.join(1);
    room.pass(8);
    const [member, second] = room.join(2, invited("members"));
    room.pass(4);
    expect([room.redeem(absent), room.redeem(member)]).toMatchObject([
      "lapsed",
      { jti: expect.any(String) },
    ]);
    expect(room.applyCommand({ action: "reset" }).lanes.members).toMatchObject({
      waiting: 0,
      lapsed: 1,
    });
    expect(room.statusOf(room.join(1, invited("members", "new"))[0]).position).toBe(1);
    expect(room.redeem(second)).toBe("lapsed");
  });

  it.each([
    ["a member", (others, members) => members.at(-1)],
    ["someone in the main lane", (others) => others.at(-1)],
  ])("are allowed for in the estimate of %s", (_, pick) => {
    const room = roomWith();
    const [others, members] = [room.join(400), room.join(60, invited("members"))];
    const ticket = pick(others, members);
    room.setRate(0);
    room.pass(120, () => room.see([...others, ...members]));
    room.setRate(10);
    const [{ etaSeconds }, fromMs] = [room.statusOf(ticket), room.nowMs];
    const { atMs } = room
      .redeemWhenCalled([...others, ...members], 50)
      .find((it) => it.ticket === ticket);
    expect(Math.abs((atMs - fromMs) / 1000 - etaSeconds)).toBeLessThanOrEqual(1);
  });
});

describe("an account", () => {
  const invitee = { account: "kei", lane: "members" };

  it("has one place, however many joins it makes at once, in any lane and after a restart", () => {
    const room = roomWith();
    const [ticket, ...repeats] = room.join(50, { invitee });
    room.restart();
    for (const again of [...repeats, ...room.join(1, { invitee: { account: "kei" } })])
      expect(again).toEqual(ticket);
    expect(room.report().totals.joined).toBe(1);
  });

  it("has one pass, whether its devices walk in or join", () => {
    const room = roomWith();
    const pass = room.walkIn({ invitee });
    expect(pass).toSatisfy(isPass);
    expect(room.walkIn({ invitee })).toEqual(pass);
    expect(room.redeem(room.join(1, { invitee })[0])).toEqual(pass);
    expect(room.report()).toMatchObject({ state: "open", waiting: 0, totals: { admitted: 1 } });
  });

  it("does not walk in past people who wait", () => {
    const room = roomWith();
    room.join(100);
    expect(room.walkIn({ invitee })).toBe("no");
  });

  it.each([
    ["its ticket has lapsed", (room) => room.pass(12)],
    ["its pass has expired", (room, ticket) => room.redeemWhenCalled([ticket], 7)],
    ["its pass was ended", (room, ticket) => room.end(room.redeemWhenCalled([ticket], 1)[0].pass)],
    ["a reset", (room) => room.applyCommand({ action: "reset" })],
  ])("gets a new place after %s", (_, endTurn) => {
    const room = roomWith({ claimWindow: "10s", passTtl: "5s" });
    endTurn(room, room.join(1, { invitee })[0]);
    expect(room.join(1, { invitee })[0].number).toBe(2);
  });

  it("has its row deleted as later accounts join", () => {
    const room = roomWith({ claimWindow: "1s" });
    for (let round = 0; round < 30; round++) {
      room.join(20, invited("members", round));
      room.pass(4);
    }
    expect(room.sql("SELECT * FROM accounts").length).toBeLessThan(100);
  });
});
