// The body of a recorded request, taken apart so that each value in it can be replaced.
import { unescape } from "node:querystring";
import { parseJson } from "../script/json.ts";
import { type Entry, headerOf } from "./entries.ts";

export type RecordedBody =
  | { kind: "form" | "multipart"; fields: [name: string, value: string][]; hasFiles: boolean }
  | { kind: "json"; json: unknown }
  | { kind: "body"; text: string };

async function multipartBody(text: string, type: string): Promise<RecordedBody | undefined> {
  // Firefox saves the request's own Content-Type and Content-Length lines above the first part.
  const parts = text.slice(Math.max(0, text.search(/^--/m)));
  const response = new Response(parts, { headers: { "content-type": type } });
  const form = await response.formData().catch(() => undefined);
  if (form === undefined) return undefined;
  const fields = [...form].filter(
    (field): field is [string, string] => typeof field[1] === "string",
  );
  return { kind: "multipart", fields, hasFiles: fields.length < [...form].length };
}

export async function recordedBody({ request }: Entry): Promise<RecordedBody | undefined> {
  if (!request.postData) return undefined;
  const { text, params, mimeType } = request.postData;
  const type = headerOf(request, "content-type") ?? mimeType;

  if (/x-www-form-urlencoded/i.test(type)) {
    const listed = params.map(({ name, value }): [string, string] => [
      unescape(name),
      unescape(value),
    ]);
    return {
      kind: "form",
      fields: text === "" ? listed : [...new URLSearchParams(text)],
      hasFiles: false,
    };
  }
  if (/multipart\/form-data/i.test(type)) {
    const fields = params.map(({ name, value }): [string, string] => [name, value]);
    return (await multipartBody(text, type)) ?? { kind: "multipart", fields, hasFiles: false };
  }
  if (text === "") return undefined;
  const json = parseJson(text);
  return json === undefined ? { kind: "body", text } : { kind: "json", json };
}
