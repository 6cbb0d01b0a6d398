import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../ui/form.tsx";
import { ToggleGroup } from "../ui/toggle-group.tsx";

export interface Period {
  from: string;
  /** Absent: up to now. */
  to?: string;
}

const HOUR_MS = 3_600_000;
const CUSTOM = 0;
export const DEFAULT_HOURS = 24;
const OPTIONS = [
  { value: 1, label: "1 h" },
  { value: DEFAULT_HOURS, label: "24 h" },
  { value: 7 * 24, label: "7 days" },
  { value: 30 * 24, label: "30 days" },
  { value: CUSTOM, label: "Other" },
];

export function lastHours(hours: number): Period {
  return { from: new Date(Date.now() - hours * HOUR_MS).toISOString() };
}

export function PeriodForm({ onChoose }: { onChoose: (period: Period) => void }): VNode {
  const [hours, setHours] = useState(DEFAULT_HOURS);
  const choose = (chosen: number): void => {
    setHours(chosen);
    if (chosen !== CUSTOM) onChoose(lastHours(chosen));
  };
  const submit = async (field: Fields): Promise<void> => {
    const [from = "", to] = ["from", "to"].map(
      (name) => field(name) && new Date(field(name)).toISOString(),
    );
    onChoose({ from, ...(to && { to }) });
  };
  return (
    <div class="period">
      <ToggleGroup label="Period" options={OPTIONS} chosen={hours} onChoose={choose} />
      {hours === CUSTOM && (
        <Form action="Show" onSubmit={submit}>
          <label>
            From
            <input name="from" type="datetime-local" max="9999-12-31T23:59" required />
          </label>
          <label>
            To (optional)
            <input name="to" type="datetime-local" max="9999-12-31T23:59" />
          </label>
        </Form>
      )}
    </div>
  );
}
