// Our own JSON parser. The published ones abort on bad input, which AssemblyScript cannot catch and
// which would crash the VM. This one returns a missing value instead.
import { hexValue, isDigit } from "./ascii";
import { code, TextBuilder } from "./bytes";
import { Json, Kind, MISSING } from "./json";

/** Bounds the recursion. The longest allowed pass cannot nest this deeply. */
const MAX_DEPTH = 400;
const ESCAPES = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';

function timesPowerOfTen(number: f64, exponent: f64): f64 {
  if (exponent === 0 || number === 0) return number;
  // A positive power of ten is exact, and a negative one is not.
  return exponent > 0 ? number * Math.pow(10, exponent) : number / Math.pow(10, -exponent);
}

class Parser {
  private at: i32 = 0;
  private failed: bool = false;

  constructor(private readonly source: string) {}

  document(): Json {
    const value = this.value(0);
    this.skipSpace();
    return this.failed || this.at < this.source.length ? MISSING : value;
  }

  private value(depth: i32): Json {
    this.skipSpace();
    if (depth > MAX_DEPTH) this.failed = true;
    if (this.failed) return new Json(Kind.Missing);
    if (this.take(code("{"))) return this.members(Kind.Object, code("}"), depth);
    if (this.take(code("["))) return this.members(Kind.List, code("]"), depth);
    if (this.peek() === code('"')) {
      const value = new Json(Kind.Text);
      value.text = this.text();
      return value;
    }
    if (this.takeWord("null")) return new Json(Kind.Null);
    if (this.takeWord("true") || this.takeWord("false")) return new Json(Kind.Boolean);
    return this.number();
  }

  private members(kind: Kind, closer: i32, depth: i32): Json {
    const parent = new Json(kind);
    this.skipSpace();
    if (this.take(closer)) return parent;
    let last: Json | null = null;
    do {
      const name = kind === Kind.Object ? this.fieldName() : "";
      const member = this.value(depth + 1);
      member.name = name;
      if (last === null) parent.first = member;
      else last.next = member;
      last = member;
      this.skipSpace();
    } while (!this.failed && this.take(code(",")));
    this.expect(closer);
    return parent;
  }

  private fieldName(): string {
    this.skipSpace();
    const name = this.text();
    this.skipSpace();
    this.expect(code(":"));
    return name;
  }

  private text(): string {
    this.expect(code('"'));
    const start = this.at;
    let hasEscapes = false;
    while (this.peek() >= code(" ") && this.peek() !== code('"')) {
      if (this.take(code("\\"))) hasEscapes = true;
      this.at++;
    }
    const written = this.source.substring(start, this.at);
    this.expect(code('"'));
    return hasEscapes ? this.unescape(written) : written;
  }

  private unescape(written: string): string {
    const text = new TextBuilder(written.length);
    for (let i = 0; i < written.length; i++) {
      if (written.charCodeAt(i) !== code("\\")) {
        text.add(written.charCodeAt(i));
      } else if (written.charCodeAt(++i) === code("u")) {
        let unit = 0;
        for (let digit = 0; digit < 4; digit++)
          unit = (unit << 4) | hexValue(written.charCodeAt(++i));
        if (unit < 0) this.failed = true;
        text.add(unit);
      } else {
        const escape = ESCAPES.indexOf(written.charAt(i));
        if (escape < 0) this.failed = true;
        text.add(ESCAPED.charCodeAt(escape));
      }
    }
    return text.finish();
  }

  /** Reads digits by hand, because `parseFloat` misreads long numbers with large exponents. */
  private number(): Json {
    const sign: f64 = this.take(code("-")) ? -1 : 1;
    let digits: f64 = this.take(code("0")) ? 0 : this.digitsAfter(0);
    let exponent: f64 = 0;
    if (this.take(code("."))) {
      const point = this.at;
      digits = this.digitsAfter(digits);
      exponent = point - this.at;
    }
    if (this.take(code("e")) || this.take(code("E"))) {
      const isNegative = !this.take(code("+")) && this.take(code("-"));
      exponent += isNegative ? -this.digitsAfter(0) : this.digitsAfter(0);
    }
    const value = new Json(Kind.Number);
    value.number = sign * timesPowerOfTen(digits, exponent);
    return value;
  }

  /** Reads one digit or more, and appends them to those of `number`. */
  private digitsAfter(number: f64): f64 {
    if (!isDigit(this.peek())) this.failed = true;
    for (; isDigit(this.peek()); this.at++) number = 10 * number + (this.peek() - code("0"));
    return number;
  }

  private skipSpace(): void {
    while (this.take(0x20) || this.take(0x0a) || this.take(0x0d) || this.take(0x09));
  }

  /** -1 at the end. */
  private peek(): i32 {
    return this.source.charCodeAt(this.at);
  }

  private take(byte: i32): bool {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  private takeWord(word: string): bool {
    if (this.peek() !== word.charCodeAt(0) || !this.source.startsWith(word, this.at)) return false;
    this.at += word.length;
    return true;
  }

  private expect(byte: i32): void {
    if (!this.take(byte)) this.failed = true;
  }
}

/** The value, or a missing one when the text is not JSON. */
export function parseJson(source: string): Json {
  return new Parser(source).document();
}
