import type { VNode } from "preact";

interface ToggleGroupProps<Value> {
  label: string;
  options: { value: Value; label: string; count?: string }[];
  chosen: Value;
  onChoose: (value: Value) => void;
}

/** A row of buttons, one of which is on. */
export function ToggleGroup<Value extends string | number>({
  label,
  options,
  chosen,
  onChoose,
}: ToggleGroupProps<Value>): VNode {
  return (
    <div class="toggle-group" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === chosen}
          onClick={() => onChoose(option.value)}
        >
          {option.label}
          {option.count !== undefined && <span class="count"> {option.count}</span>}
        </button>
      ))}
    </div>
  );
}
