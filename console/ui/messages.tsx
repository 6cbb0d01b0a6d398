import type { ComponentChildren, VNode } from "preact";
import { sentence } from "../text/format.ts";
import type { Tone } from "./badge.tsx";

interface Message {
  title: string;
  children?: ComponentChildren;
}

export function Banner({ tone, title, children }: Message & { tone: Tone }): VNode {
  return (
    <p class={`banner ${tone}`}>
      <strong>{title}</strong> <span>{children}</span>
    </p>
  );
}

/** A placeholder that says why there is nothing to show. */
export function Empty({ title, children }: Message): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ message }: { message: string | null }): VNode | null {
  if (message === null) return null;
  return (
    <p class="banner bad" role="alert">
      {sentence(message)}
    </p>
  );
}
