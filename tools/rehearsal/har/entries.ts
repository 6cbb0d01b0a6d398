// The parts of a HAR 1.2 file that a script is made from. Browsers leave out many of its fields.
import { z } from "zod";
import { SurgegateError } from "../../../contracts/errors.ts";
import { defaultMessage } from "../../../service/config/error-messages.ts";

const optionalText = z.string().catch("");
const pairs = z.array(z.object({ name: z.string(), value: optionalText })).catch([]);
const headers = pairs.transform((list) =>
  list.map(({ name, value }) => ({ name: name.toLowerCase(), value })),
);

const entrySchema = z.object({
  pageref: optionalText,
  startedDateTime: z
    .string()
    .transform(Date.parse)
    .pipe(z.number({ error: "expected a date and time" })),
  time: z.number().catch(0),
  /** Chromium's own field, with values such as document, xhr and image. */
  _resourceType: optionalText,
  request: z.object({
    method: z.string().toUpperCase(),
    url: z.string(),
    headers,
    cookies: pairs,
    postData: z.object({ mimeType: optionalText, text: optionalText, params: pairs }).nullish(),
  }),
  response: z.object({
    status: z.number().catch(0),
    headers,
    redirectURL: optionalText,
    content: z
      .object({ mimeType: optionalText, text: optionalText, encoding: optionalText })
      .catch({ mimeType: "", text: "", encoding: "" }),
  }),
});

const harSchema = z.object({ log: z.object({ entries: z.array(entrySchema) }) });

export interface Entry extends z.output<typeof entrySchema> {
  /** Its place in the file, from 1. */
  number: number;
  url: URL;
}

export function headerOf(message: Entry["request" | "response"], name: string): string | undefined {
  return message.headers.find((header) => header.name === name)?.value;
}

export function responseType({ response }: Entry): string {
  return (headerOf(response, "content-type") ?? response.content.mimeType).toLowerCase();
}

/** Empty when the browser did not save the body. */
export function responseText({ response: { content } }: Entry): string {
  return content.encoding === "base64"
    ? Buffer.from(content.text, "base64").toString()
    : content.text;
}

/** An HTTP address, without its fragment or the session id that Java servers put in a path. */
export function recordedUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  if (url === null || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = "";
  url.pathname = url.pathname.replace(/;jsessionid=[^/;]*/gi, "");
  return url;
}

function parseFile(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message may quote the file, which holds secrets.
    const [, line, column] = /\(line (\d+) column (\d+)\)$/.exec((error as Error).message) ?? [];
    const place = line === undefined ? file : `${file}:${line}:${column}`;
    const advice = "it may have been cut short or edited, so save it from the browser again";
    throw new SurgegateError("bad_script", `${place} is not valid JSON; ${advice}`);
  }
}

/** The file's HTTP requests, in the order in which they began. */
export function parseEntries(file: string, text: string): Entry[] {
  const { data, error } = harSchema.safeParse(parseFile(file, text), { error: defaultMessage });
  if (error !== undefined) {
    const [first] = error.issues.map(
      (issue) => `${z.core.toDotPath(issue.path)}: ${issue.message}`,
    );
    throw new SurgegateError("bad_script", `${file} is not a HAR file: ${first}`);
  }
  return data.log.entries
    .flatMap((entry, index) => {
      const url = recordedUrl(entry.request.url);
      return url === undefined ? [] : [{ ...entry, number: index + 1, url }];
    })
    .toSorted((a, b) => a.startedDateTime - b.startedDateTime);
}
