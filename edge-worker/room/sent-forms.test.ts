import { expect, it } from "vitest";
import { clockedRoom } from "../testing/clocked-room.ts";

it("lets a form's id through once, until it is released or a day has passed", () => {
  const room = clockedRoom({});
  const claim = (formId) => room.send({ kind: "claimForm", formId });
  expect([claim("a"), claim("a"), claim("b")]).toEqual(["yes", "alreadySent", "yes"]);
  room.send({ kind: "releaseForm", formId: "a" });
  room.restart(86_399);
  expect([claim("a"), claim("b")]).toEqual(["yes", "alreadySent"]);
  room.restart(1);
  claim("c");
  expect(room.sql("SELECT id FROM sentForms ORDER BY id")).toEqual([{ id: "a" }, { id: "c" }]);
});
