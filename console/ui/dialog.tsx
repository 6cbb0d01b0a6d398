import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Form, type FormProps } from "./form.tsx";

interface DialogProps extends Omit<FormProps, "onCancel"> {
  title: string;
  /** Set it if success leads to another dialog, which then takes this one's place. */
  staysOpen?: boolean;
  onClose: () => void;
}

/** A modal form. It closes once `onSubmit` has succeeded. */
export function Dialog({ title, staysOpen, onClose, onSubmit, ...form }: DialogProps): VNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <Form
        {...form}
        onCancel={close}
        onSubmit={(field) => onSubmit(field).then(staysOpen ? undefined : close)}
      />
    </dialog>
  );
}
