import type { VNode } from "preact";

interface ChoiceProps<Value> {
  label: string;
  options: { value: Value; label: string }[];
  chosen: Value;
  onChoose: (value: Value) => void;
}

/** A row of buttons, one of which is on. */
export function Choice<Value>({ label, options, chosen, onChoose }: ChoiceProps<Value>): VNode {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.label}
          type="button"
          aria-pressed={option.value === chosen}
          onClick={() => onChoose(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
