// The ABI packs headers as a count, then the size of each name and value, then each name and value
// with a NUL after it.
import { copyBytes, isTextAt, textAt } from "../text/bytes";

/** Packs `[name, value, name, value, ...]`. */
export function packHeaders(fields: string[]): ArrayBuffer {
  let size = 4;
  for (let i = 0; i < fields.length; i++) size += 4 + fields[i].length + 1;
  const packed = new ArrayBuffer(size);
  const start = changetype<usize>(packed);
  store<u32>(start, fields.length / 2);
  let text = start + 4 + 4 * fields.length;
  for (let i = 0; i < fields.length; i++) {
    store<u32>(start + 4 + 4 * i, fields[i].length);
    copyBytes(fields[i], text);
    text += fields[i].length + 1;
  }
  return packed;
}

/** What the filter needs of a request. A header that is missing is empty. */
export class Request {
  target: string = "";
  authority: string = "";
  forwardedHosts: string = "";
  passHeader: string = "";
  cookies: string = "";
}

function joined(earlier: string, separator: string, value: string): string {
  return earlier.length === 0 ? value : earlier + separator + value;
}

/** One pass over all headers costs less than a look-up of each, and sees repeated ones. */
export function unpackRequest(packed: usize): Request {
  const request = new Request();
  const count = packed === 0 ? 0 : load<i32>(packed);
  let name = packed + 4 + 8 * count;
  for (let i = 0; i < count; i++) {
    const nameSize = load<i32>(packed + 4 + 8 * i);
    const size = load<i32>(packed + 8 + 8 * i);
    const value = name + nameSize + 1;
    if (isTextAt(name, nameSize, ":path")) {
      request.target = textAt(value, size);
    } else if (isTextAt(name, nameSize, ":authority")) {
      request.authority = textAt(value, size);
    } else if (isTextAt(name, nameSize, "cookie")) {
      request.cookies = joined(request.cookies, ";", textAt(value, size));
    } else if (isTextAt(name, nameSize, "surgegate-pass")) {
      request.passHeader = joined(request.passHeader, ",", textAt(value, size));
    } else if (isTextAt(name, nameSize, "x-forwarded-host")) {
      request.forwardedHosts = joined(request.forwardedHosts, ",", textAt(value, size));
    }
    name = value + size + 1;
  }
  return request;
}
