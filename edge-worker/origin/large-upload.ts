// A local workerd drops the connection when it answers in the middle of an upload, and Firefox then
// shows an error of its own. So when Envoy refuses a large form, the rest of it is read first.
import { failureOf } from "../error-page/failure.ts";
import { isBrowserForm, MAX_FORM_BYTES } from "../forms/submitted-form.ts";

const lengthOf = ({ headers }: Request): number => Number(headers.get("content-length"));

/** An http URL means a local workerd. On Cloudflare the copy is not needed, and costs CPU time. */
export function isLargeLocalForm(request: Request): boolean {
  return (
    isBrowserForm(request) && request.url.startsWith("http:") && lengthOf(request) > MAX_FORM_BYTES
  );
}

/** Gives `send` the request's body through a stream of its own, which Envoy may stop reading. */
export async function sendLargeForm(
  request: Request,
  send: (body: ReadableStream) => Promise<Response>,
): Promise<Response> {
  const { readable, writable } = new FixedLengthStream(lengthOf(request));
  const writer = writable.getWriter();
  let isRefused = false;
  // A write that nobody reads never settles, so the refusal must be able to end the wait for it.
  let stopWaiting = (): void => undefined;

  async function copy(): Promise<void> {
    for await (const chunk of request.body ?? []) {
      if (isRefused) continue;
      await new Promise<void>((resolve) => {
        stopWaiting = resolve;
        writer.write(chunk).then(resolve, resolve);
      });
    }
    if (!isRefused) void writer.close().catch(() => undefined);
  }
  // If the visitor leaves mid-upload, aborting stops the backend from accepting part of a form.
  const copied = copy().catch((error: unknown) => void writer.abort(error));

  const answer = await send(readable);
  if ((await failureOf(answer)) === undefined) return answer;
  isRefused = true;
  stopWaiting();
  await copied;
  return answer;
}
