import { describe, expect, it } from "vitest";
import { parseScript } from "./parse.ts";

const parse = (text) => parseScript("visit.yaml", text, { SET: "1" });
const step = (lines) => `steps:\n  - path: /\n${lines.map((line) => `    ${line}\n`).join("")}`;

describe("reading a script", () => {
  it("keeps fields as they were typed, and the types of a JSON body", () => {
    const { steps } = parse(`steps:
      - { path: /a, form: { price: 10.50, phone: +441632960000, zip: 01234, agree: true, note: } }
      - { path: /b, method: put, json: { price: 10.50, agree: true, note: null }, expect: 201, think: 1.5s }`);
    expect(steps).toMatchObject([
      {
        method: "POST",
        form: { price: "10.50", phone: "+441632960000", zip: "01234", agree: "true", note: "" },
      },
      {
        method: "PUT",
        json: { price: 10.5, agree: true, note: null },
        expect: [201],
        thinkMs: 1500,
        location: "visit.yaml:3",
      },
    ]);
  });

  it("reads a script that is written as JSON", () => {
    const text = JSON.stringify(
      { version: 1, steps: [{ path: "/", expect: [200, 302] }] },
      null,
      "\t",
    );
    expect(parse(text).steps).toMatchObject([{ method: "GET", expect: [200, 302] }]);
  });

  it.each([
    ["", ':1:1 expected "steps:"'],
    ["- path: /", ':1:1 expected "steps:"'],
    ["steps: []", "at least one step"],
    [`steps:\n${"  - path: /\n".repeat(501)}`, "at most 500 steps"],
    ["steps:\n  - method: GET", ":2:5 path: missing"],
    ["steps:\n  - path: http://other.example/", ":2:11 path: expected a path"],
    ["steps:\n  - path: //other.example/", "every request goes to the site in --url"],
    [step(["thinks: 1s"]), ':3:5 unknown key "thinks"; did you mean "think"?'],
    [step(["think: 2"]), ":3:12 think: expected a duration with its unit"],
    [step(["method: FETCH"]), ':3:13 method: unknown value "FETCH"'],
    [step(["expectText:"]), "expectText: empty"],
    [step(["expect: ok"]), ":3:13 expect: expected an HTTP status"],
    [step(["form: { a: b }", "json: {}"]), "a step has one body"],
    [step(["headers: { Host: other.example }"]), "Host: rehearse manages this header"],
    [
      step(["form:", "  token: {{csrf}}"]),
      ':4:7 token: expected text; put a value that starts with "{{" in quotes',
    ],
    [step(["json:", "  token: {{csrf}}"]), "in quotes"],
    [step(["json: { id: 12345678901234567890 }"]), "too long to send exactly"],
    [
      step(['body: "{{csrf}}"', "save: { csrf: { input: a } }"]),
      ':3:11 no earlier step saves "csrf"',
    ],
    [step(['body: "{{env.SET}} {{env.UNSET}}"']), "the environment has no UNSET"],
    [step(["save: { a: { input: a, cookie: b } }"]), "expected exactly one of"],
    [step(["save: { a: { cokie: b } }"]), 'did you mean "cookie"?'],
    [step(['save: { a: { pattern: "(" } }']), "expected a regular expression"],
    [step(['save: { a: { css: "a[" } }']), "expected a CSS selector"],
    [step(["path: /again"]), ":3:5 this key is given twice"],
  ])("names the line and the cause of mistake %#", (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });
});
