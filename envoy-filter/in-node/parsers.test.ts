import { createHmac } from "node:crypto";
import * as fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { readingsOf } from "../../contracts/paths/readings.ts";
import { stemOf } from "../../contracts/paths/stem.ts";
import { compileFilter } from "../compile.ts";
import { bytes, damaged, joined, targets } from "../testing/inputs.ts";

let parsers;
beforeAll(async () => {
  const wasm = await compileFilter("envoy-filter/assembly/test-modules/parsers.ts");
  parsers = (await WebAssembly.instantiate(wasm, { env: { proxy_log: () => 0 } })).instance.exports;
  parsers._initialize();
});

function call(name, ...texts) {
  const addresses = texts.map((text) => {
    const address = parsers.newText(text.length);
    Buffer.from(parsers.memory.buffer).write(text, address, "utf16le");
    return address;
  });
  const result = parsers[name](...addresses);
  const memory = Buffer.from(parsers.memory.buffer);
  return memory.toString("utf16le", result, result + memory.readUInt32LE(result - 4));
}

const RUNS = { seed: 5, numRuns: 3000 };
const latin1 = (text) => Buffer.from(text, "latin1");

describe("HMAC-SHA256", () => {
  it.each([
    [
      "\x0b".repeat(20),
      "Hi There",
      "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7",
    ],
    [
      "Jefe",
      "what do ya want for nothing?",
      "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
    ],
    [
      "\xaa".repeat(131),
      "Test Using Larger Than Block-Size Key - Hash Key First",
      "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
    ],
  ])("gives RFC 4231's digest %#", (key, message, digest) => {
    expect(latin1(call("hmac", key, message)).toString("hex")).toBe(digest);
  });

  it("agrees with Node at every length", async () => {
    const property = fc.property(bytes(), bytes(), (key, message) => {
      const digest = createHmac("sha256", latin1(key)).update(latin1(message)).digest("latin1");
      expect(call("hmac", key, message)).toBe(digest);
    });
    await fc.assert(property, RUNS);
  });
});

describe("base64url", () => {
  it("decodes what is well-formed, and gives nothing for the rest", async () => {
    const encoded = bytes(40).map((text) => latin1(text).toString("base64url"));
    const property = fc.property(
      damaged(encoded, ["=", "+", "/", " ", "\xff", "\0", "A"]),
      (text) => {
        const isWellFormed = /^[\w-]*$/.test(text) && text.length % 4 !== 1;
        const decoded = Buffer.from(text, "base64url").toString("latin1");
        expect(call("base64Url", text)).toBe(isWellFormed ? decoded : "");
      },
    );
    await fc.assert(property, RUNS);
  });
});

describe("JSON", () => {
  function outline(value) {
    if (typeof value === "string") return `<${value}>`;
    if (typeof value === "number")
      return String(new Int32Array(Float32Array.of(Math.fround(value) || 0).buffer)[0]);
    if (Array.isArray(value)) return `[${value.map(outline).join(",")}]`;
    if (value === undefined) return "missing";
    return typeof value === "object" && value !== null ? `{${outline(value.a)}}` : "word";
  }

  function parsed(text) {
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  }

  it("reads what JSON.parse reads, and refuses what it refuses", async () => {
    const pieces = [
      ...String.raw`{ } [ ] , : " "a" "a": \ \u0061 \u00 \n \x - 0 1 . e E+ 1.5e3 true nul`.split(
        " ",
      ),
      " ",
      "\n",
      "\0",
      "\xe3",
    ];
    const texts = fc.oneof(
      joined(pieces, 6),
      damaged(
        fc.json({ maxDepth: 3 }).map((json) => `{"a":1,"a":${json}}`),
        pieces,
      ),
    );
    const property = fc.property(texts, (text) => {
      expect(call("json", text)).toBe(outline(parsed(text)));
    });
    await fc.assert(property, RUNS);
  });

  it("refuses nesting that would overflow the stack", () => {
    expect(call("json", "[".repeat(100_000) + "]".repeat(100_000))).toBe("missing");
  });
});

describe("the readings of a path", () => {
  it("are the edge's, one for one", async () => {
    const property = fc.property(
      damaged(targets, ["#", " ", "\t", "\x7f", "é", "セ", "//", "%2"]),
      (target) => {
        const expected = readingsOf(target)?.join("\uffff") ?? "";
        expect(call("readings", Buffer.from(target).toString("latin1"))).toBe(expected);
      },
    );
    await fc.assert(property, RUNS);
  });

  it("all start with the path's stem, which is the edge's", async () => {
    const pieces = String.raw`/ / . . % %2 %25 %32 e %65 %2e %2f %20 %00 \ ; # %3b é %e3 x`;
    const tails = joined(pieces.split(" "), 9).map((tail) => `/pay/x${tail}`);
    const property = fc.property(fc.oneof(targets, tails), (target) => {
      const stem = stemOf(target);
      expect(call("stem", Buffer.from(target).toString("latin1"))).toBe(stem);
      expect(readingsOf(target)?.find((reading) => !reading.startsWith(stem))).toBeUndefined();
    });
    await fc.assert(property, RUNS);
  });
});
