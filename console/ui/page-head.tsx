import type { ComponentChildren, VNode } from "preact";

interface PageHeadProps {
  title: string;
  back?: { href: string; label: string };
  badge?: ComponentChildren;
  /** Shown at the right end of the heading. */
  children?: ComponentChildren;
}

export function PageHead({ title, back, badge, children }: PageHeadProps): VNode {
  return (
    <div class="page-head">
      {back && (
        <a class="back" href={back.href}>
          {back.label}
        </a>
      )}
      <h1>{title}</h1>
      {badge}
      <div class="tools">{children}</div>
    </div>
  );
}
