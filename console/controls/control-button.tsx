import type { VNode } from "preact";
import { useSession } from "../api/session.ts";

interface ControlButtonProps {
  onClick: () => void;
  variant?: "primary" | "danger-outline";
  isDisabled?: boolean;
  children: string;
}

/** A button that only an operator can press. */
export function ControlButton({
  onClick,
  variant,
  isDisabled,
  children,
}: ControlButtonProps): VNode {
  const { roles } = useSession();
  // The second click of a double click is ignored, or a double click on Pause would also resume.
  return (
    <button
      type="button"
      class={variant}
      disabled={isDisabled === true || !roles.includes("operator")}
      onClick={({ detail: clicks }) => clicks < 2 && onClick()}
    >
      {children}
    </button>
  );
}
