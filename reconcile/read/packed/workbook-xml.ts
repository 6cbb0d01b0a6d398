// Streams one XML file of a workbook, and reports each element when it closes.
import { SaxesParser } from "saxes";
import { ReadError } from "../read-error.ts";
import type { Zip } from "./zip.ts";

const MAX_DEPTH = 64;
/** The parser holds a whole tag or text in memory. A cell has at most 32,767 characters. */
const MAX_TOKEN_BYTES = 4 << 20;

export interface ClosedElement {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  text: string;
  parent: ClosedElement | undefined;
}

/** Yields after each piece of the file, so that the caller can write out what it has collected. */
export async function* parseInPieces(
  zip: Zip,
  name: string,
  onClose: (element: ClosedElement) => void,
): AsyncGenerator<void> {
  const parser = new SaxesParser<{ xmlns: false }>();
  const decoder = new TextDecoder();
  const broken = (cause: string): ReadError =>
    new ReadError(`the workbook is broken: ${name} ${cause}`);
  let open: ClosedElement | undefined;
  let depth = 0;
  let bytesSinceTag = 0;
  const addText = (text: string): void => {
    if (open !== undefined) open.text += text;
  };
  parser.on("opentag", ({ name: prefixed, attributes }) => {
    if (++depth > MAX_DEPTH) throw broken("is nested too deeply");
    // Only an element with no children has text that matters.
    if (open !== undefined) open.text = "";
    open = { name: prefixed.slice(prefixed.indexOf(":") + 1), attributes, text: "", parent: open };
    bytesSinceTag = 0;
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", () => {
    if (open !== undefined) onClose(open);
    open = open?.parent;
    depth--;
  });
  parser.on("error", ({ message }) => {
    throw broken(`is not XML: ${message}`);
  });
  for await (const bytes of zip.read(name)) {
    bytesSinceTag += bytes.length;
    if (bytesSinceTag > MAX_TOKEN_BYTES) throw broken("has a tag or text of over 4 MB");
    parser.write(decoder.decode(bytes, { stream: true }));
    yield;
  }
  parser.close();
}

export async function parseWhole(
  zip: Zip,
  name: string,
  onClose: (element: ClosedElement) => void,
): Promise<void> {
  await Array.fromAsync(parseInPieces(zip, name, onClose));
}
