// Not shipped: the filter's parsers and hash one by one, so that tests can compare their results.
import "../abort";
import { Hmac } from "../pass/hmac";
import { readingsOf } from "../paths/readings";
import { stemOf } from "../paths/stem";
import { WorkBudget } from "../paths/work-budget";
import { decodeBase64Url } from "../text/base64url";
import { Json, Kind } from "../text/json";
import { parseJson } from "../text/parse-json";

export function hmac(key: string, message: string): string {
  return new Hmac(key).sign(message);
}

export function base64Url(text: string): string {
  return decodeBase64Url(text, 0, text.length);
}

export function readings(target: string): string {
  return readingsOf(target, new WorkBudget()).join("\uffff");
}

export function stem(target: string): string {
  return stemOf(target);
}

function outline(json: Json): string {
  if (json.kind === Kind.Number)
    return f32(json.number) === 0 ? "0" : reinterpret<i32>(f32(json.number)).toString();
  if (json.kind === Kind.Text) return `<${json.text}>`;
  if (json.kind === Kind.List) return `[${json.members().map<string>(outlineOfMember).join(",")}]`;
  if (json.kind === Kind.Object) return `{${outline(json.get("a"))}}`;
  return json.kind === Kind.Missing ? "missing" : "word";
}

function outlineOfMember(member: Json, _index: i32, _members: Json[]): string {
  return outline(member);
}

/** Lists in full, the field "a" of objects, and numbers as the bits of a 32-bit float. */
export function json(text: string): string {
  return outline(parseJson(text));
}

export function newText(length: i32): string {
  return changetype<string>(__new(usize(length) << 1, idof<string>()));
}
