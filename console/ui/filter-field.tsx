import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

const TYPING_PAUSE_MS = 300;

interface FilterFieldProps {
  label: string;
  value: string | undefined;
  onChange: (value: string) => void;
  kind?: "text" | "day" | "amount";
  placeholder?: string;
  /** A longer pause suits a search that is costly for the server. */
  pauseMs?: number;
}

/** A field that narrows a list. It reports what was typed once the typing pauses. */
export function FilterField({
  label,
  value = "",
  onChange,
  kind = "text",
  placeholder,
  pauseMs = TYPING_PAUSE_MS,
}: FilterFieldProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  // The value is written only when it changes from outside, so that it never undoes typing.
  useEffect(() => {
    const field = input.current;
    const isTyping = timer.current !== undefined;
    if (field !== null && !isTyping && field.value.trim() !== value) field.value = value;
  }, [value]);

  const report = (typed: string): void => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = undefined;
      onChange(typed.trim());
    }, pauseMs);
  };
  const shared = { ref: input, autocomplete: "off", placeholder };
  return (
    <label class={kind}>
      {label}
      {kind === "day" ? (
        <input
          {...shared}
          type="date"
          max="9999-12-31"
          onInput={(event) => report(event.currentTarget.value)}
        />
      ) : (
        <input
          {...shared}
          type="search"
          maxLength={200}
          inputMode={kind === "amount" ? "decimal" : "search"}
          onInput={(event) => report(event.currentTarget.value)}
        />
      )}
    </label>
  );
}
