import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

interface CardProps {
  title: string;
  /** Shown to the right of the title. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, aside, class: kind = "", children }: CardProps): VNode {
  const id = useId();
  return (
    <section class={`card ${kind}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A card's main figure, and a line about it. */
export function Headline({ value, children }: { value: string; children: string }): VNode {
  return (
    <p class="headline">
      <strong>{value}</strong> <span>{children}</span>
    </p>
  );
}

export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
